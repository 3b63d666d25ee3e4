#include "destinations/bigquery/table.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/text.h"
#include "destinations/bigquery/api.h"
#include "model/naming.h"

namespace millrace::bigquery {
namespace {

// In the order of FieldType.
constexpr std::array<std::string_view, 7> kSqlNames{"STRING", "INT64",     "FLOAT64", "NUMERIC",
                                                    "DATE",   "TIMESTAMP", "BOOL"};
constexpr std::array<std::string_view, 7> kApiNames{"STRING", "INTEGER",   "FLOAT",  "NUMERIC",
                                                    "DATE",   "TIMESTAMP", "BOOLEAN"};

// Below BigQuery's limits, with room for the mark of a cut.
constexpr std::size_t kLongestColumnDescription = 1'000;
constexpr std::size_t kLongestTableDescription = 16'000;

}  // namespace

bool Table::is_view() const {
  return resource.value("type", "TABLE") != "TABLE";
}

std::string Table::etag() const {
  return text_at(resource, "/etag");
}

std::int64_t Table::rows() const {
  return count_at(resource, "/numRows");
}

std::string Table::modified() const {
  return text_at(resource, "/lastModifiedTime");
}

bool Table::expires() const {
  return count_at(resource, "/expirationTime") > 0 || count_at(resource, "/timePartitioning/expirationMs") > 0;
}

std::vector<Column> Table::columns() const {
  std::vector<Column> columns;
  for (const Json& field : resource.value(Json::json_pointer("/schema/fields"), Json::array())) {
    columns.push_back({.name = to_lower(text_at(field, "/name")), .type = type_of(field)});
  }
  return columns;
}

std::string Table::partition_column() const {
  return to_lower(text_at(resource, "/timePartitioning/field"));
}

bool Table::requires_partition_filter() const {
  return resource.value("requirePartitionFilter", false) ||
         resource.value(Json::json_pointer("/timePartitioning/requirePartitionFilter"), false);
}

int Table::partitions_of(const DaySet& days) const {
  if (partition_column().empty()) return 0;
  if (text_at(resource, "/timePartitioning/type") != "MONTH") return days.size();
  std::set<std::chrono::year_month> months;
  for (const DayRange range : days.ranges()) {
    for (Day day = range.first; day <= range.last; ++day) {
      const std::chrono::year_month_day date(day);
      months.insert(date.year() / date.month());
    }
  }
  return static_cast<int>(months.size());
}

std::string_view type_name(FieldType type) {
  return kSqlNames.at(std::to_underlying(type));
}

std::optional<FieldType> type_of(const Json& field) {
  if (text_at(field, "/mode") == "REPEATED") return std::nullopt;
  for (const auto& names : {kApiNames, kSqlNames}) {
    const auto* found = std::ranges::find(names, text_at(field, "/type"));
    if (found != names.end()) return static_cast<FieldType>(found - names.begin());
  }
  return std::nullopt;
}

Json field_of(const Column& column) {
  return {{"name", column.name},
          {"type", kApiNames.at(std::to_underlying(column.type.value_or(FieldType::string)))},
          {"mode", "NULLABLE"},
          {"description", excerpt(column.description, kLongestColumnDescription)}};
}

Json unpartitioned_table(const std::vector<Column>& columns) {
  Json table;
  for (const Column& column : columns) table["schema"]["fields"].push_back(field_of(column));
  return table;
}

Json table_for(const Migration& migration) {
  Json table = unpartitioned_table(migration.columns);
  table["description"] = excerpt(migration.description, kLongestTableDescription);
  table["clustering"]["fields"].push_back(kAccountIdColumn);
  if (!migration.day_column.empty()) {
    // Each run of these modes writes the whole history, and a table may change only so many partitions a day.
    const bool rewrites_history =
        migration.shape.mode == Mode::full_refresh || migration.shape.mode == Mode::full_append;
    table["timePartitioning"] = {{"type", rewrites_history ? "MONTH" : "DAY"}, {"field", migration.day_column}};
  }
  return table;
}

Json view_of(const std::string& query) {
  return {{"view", {{"query", query}, {"useLegacySql", false}}}};
}

}  // namespace millrace::bigquery
