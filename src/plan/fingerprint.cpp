#include "plan/fingerprint.h"

#include <set>

#include "base/format.h"
#include "base/hashing.h"

namespace millrace::plan {
namespace {

constexpr std::size_t kFingerprintSize = 16;
constexpr std::size_t kSetupFingerprintSize = 5;

template <typename Texts = std::initializer_list<std::string_view>>
std::string sequence(const Texts& texts) {
  std::string encoded;
  for (const auto& text : texts) encoded += formatted("{}:{}", text.size(), text);
  return encoded;
}

std::string unordered(const auto& items, const auto& encode) {
  std::set<std::string> sorted;
  for (const auto& item : items) sorted.insert(encode(item));
  return sequence(sorted);
}

std::string encode_condition(const Condition& condition) {
  return sequence({condition.field, name_of(condition.op), unordered(condition.values, std::identity{})});
}

std::string encode_settings(const auto& settings) {
  return unordered(settings,
                   [](const auto& entry) { return sequence({entry.first, unordered(entry.second, std::identity{})}); });
}

std::string encode_table(const TransferTable& table) {
  return sequence({
      table.name,
      fingerprint(table),
      unordered(table.column_names, [](const auto& entry) { return sequence({entry.first, entry.second}); }),
      unordered(table.account_queries,
                [](const auto& entry) { return sequence({entry.first, fingerprint(entry.second)}); }),
  });
}

std::string digest(std::string_view text) {
  return sha256_hex(text).substr(0, kFingerprintSize);
}

}  // namespace

std::string fingerprint(const Query& query) {
  std::vector<Filter> filters = query.pushed_filters;
  filters.append_range(query.local_filters);
  return digest(sequence({
      query.report,
      name_of(query.aggregation),
      unordered(query.fields, [](const Field& field) { return sequence({field.id, name_of(field.type)}); }),
      unordered(filters, [](const Filter& filter) { return unordered(filter.any, encode_condition); }),
      encode_settings(query.options),
  }));
}

std::string fingerprint(const TransferTable& table) {
  const History& history = table.history;
  return digest(formatted("{} {} {} {} {}", fingerprint(table.query), name_of(table.mode),
                          std::to_underlying(history.kind), history.count, to_text(history.since)));
}

std::string fingerprint(const Definitions& definitions, const TransferDefinition& transfer) {
  const AccountSelection& accounts = transfer.accounts;
  return digest(sequence({
      unordered(transfer.connections, std::identity{}),
      accounts.listed ? unordered(*accounts.listed, std::identity{}) : "all",
      unordered(accounts.excluded, std::identity{}),
      find_named(definitions.destinations, transfer.destination)->location,
      unordered(transfer.tables, encode_table),
  }));
}

std::string setup_fingerprint(const Definitions& definitions, const TransferDefinition& transfer) {
  const auto encode = [](const auto* entry) {
    return sequence({encode_settings(entry->settings), std::to_string(entry->unusable.size())});
  };
  const auto encode_connection = [&](const std::string& name) {
    return encode(find_named(definitions.connections, name));
  };
  return digest(sequence({fingerprint(definitions, transfer), unordered(transfer.connections, encode_connection),
                          encode(find_named(definitions.destinations, transfer.destination))}))
      .substr(0, kSetupFingerprintSize);
}

}  // namespace millrace::plan
