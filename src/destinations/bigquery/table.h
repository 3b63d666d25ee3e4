#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/day_set.h"
#include "model/json.h"
#include "model/schema.h"

namespace millrace::bigquery {

// A table or a view, as the API describes it.
struct Table {
  Json resource;

  [[nodiscard]] bool is_view() const;
  [[nodiscard]] std::string etag() const;
  [[nodiscard]] std::int64_t rows() const;
  [[nodiscard]] std::string modified() const;
  [[nodiscard]] bool expires() const;
  // Names are in lower case, which BigQuery ignores.
  [[nodiscard]] std::vector<Column> columns() const;

  // Empty if it has no partitions.
  [[nodiscard]] std::string partition_column() const;
  [[nodiscard]] bool requires_partition_filter() const;
  [[nodiscard]] int partitions_of(const DaySet& days) const;
};

std::string_view type_name(FieldType type);
// Under either of its names. Unset for a type that Millrace does not write.
std::optional<FieldType> type_of(const Json& field);

Json field_of(const Column& column);
Json unpartitioned_table(const std::vector<Column>& columns);
// Partitioned by day or month and clustered by account.
Json table_for(const Migration& migration);
Json view_of(const std::string& query);

}  // namespace millrace::bigquery
