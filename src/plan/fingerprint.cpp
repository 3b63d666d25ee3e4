#include "plan/fingerprint.h"

#include <set>

#include "base/format.h"
#include "base/hashing.h"

namespace millrace::plan {
namespace {

constexpr std::size_t kFingerprintSize = 16;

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
      unordered(query.options,
                [](const auto& option) { return sequence({option.first, unordered(option.second, std::identity{})}); }),
  }));
}

std::string fingerprint(const TransferTable& table) {
  const History& history = table.history;
  return digest(formatted("{} {} {} {} {}", fingerprint(table.query), name_of(table.mode),
                          std::to_underlying(history.kind), history.count, to_text(history.since)));
}

}  // namespace millrace::plan
