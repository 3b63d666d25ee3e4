#include "destinations/bigquery/record.h"

#include <zstd.h>

#include <algorithm>

#include "base/base64.h"
#include "base/format.h"
#include "base/text.h"
#include "destinations/sql/own_table.h"

template <typename Unit>
struct nlohmann::adl_serializer<std::chrono::sys_time<Unit>> {
  using Time = std::chrono::sys_time<Unit>;
  static void to_json(millrace::Json& json, Time time) { json = time.time_since_epoch().count(); }
  static void from_json(const millrace::Json& json, Time& time) { time = Time(Unit(json.get<std::int64_t>())); }
};

namespace millrace {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowShape, mode, aggregation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Holding, shape, start)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Receipt, deleted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fence, writer, epoch)

}  // namespace millrace

namespace millrace::bigquery {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredReceipt, commit_id, writer, receipt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pin, until, sync_id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, fields, promised_fields, holdings, has_view, pins, loaded_until, receipts,
                                   rows, modified, last_sync_id, last_rows_inserted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PendingJob, id, commit_id, fence, outcome)

namespace {

constexpr int kFormat = 1;
constexpr std::size_t kLongestView = 256'000;
constexpr unsigned long long kLargestPage = 256 << 20;
// Its window spans a whole page, so that what a pending job repeats costs nothing.
constexpr int kCompressionLevel = 9;

std::string compress(const std::string& text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), kCompressionLevel));
  return packed;
}

// Empty if the bytes are not what `compress` gave.
std::string decompress(const std::string& packed) {
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  std::string text(size > kLargestPage ? 0 : size, '\0');
  return ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size()) == size ? text : "";
}

}  // namespace

std::optional<Receipt> Record::receipt_of(const std::string& commit_id) const {
  const auto found = std::ranges::find(receipts, commit_id, &StoredReceipt::commit_id);
  return found == receipts.end() ? std::nullopt : std::optional(found->receipt);
}

void Record::keep_promises(const std::vector<Column>& columns) {
  for (Column& field : std::exchange(promised_fields, {})) {
    (std::ranges::contains(columns, field.name, &Column::name) ? fields : promised_fields).push_back(std::move(field));
  }
}

void Record::keep_fields_in(const std::vector<Column>& columns) {
  fields.append_range(std::exchange(promised_fields, {}));
  std::erase_if(fields,
                [&](const Column& field) { return !std::ranges::contains(columns, field.name, &Column::name); });
}

std::string to_view_query(const LedgerPage& page, const std::string& table) {
  Json json{{"format", kFormat}, {"record", page.record}, {"epochs", page.epochs}};
  if (page.pending) json["pending"] = *page.pending;
  std::string query = formatted("SELECT '{}' AS ledger", to_base64(compress(dump(json))));
  if (query.size() > kLongestView) {
    throw Error(ErrorKind::too_large,
                formatted("`{}` has more accounts than Millrace can keep track of in one BigQuery table", table),
                "spread the accounts over transfers that each have their own `table_prefix`");
  }
  return query;
}

LedgerPage from_view_query(const std::string& query, const std::string& table) {
  const auto parts = split(query, '\'');
  const Json json = Json::parse(decompress(from_base64(parts.size() > 1 ? parts[1] : "").value_or("")), nullptr, false);
  if (!json.is_object()) {
    throw Error(ErrorKind::storage, formatted("the view in which Millrace keeps track of `{}` was changed", table),
                "drop that view and the table, and sync again");
  }
  if (json.at("format") > kFormat) throw sql::written_by_later_release(table);
  LedgerPage page{.record = json.at("record"), .epochs = json.at("epochs")};
  if (json.contains("pending")) page.pending = json.at("pending").get<PendingJob>();
  return page;
}

}  // namespace millrace::bigquery
