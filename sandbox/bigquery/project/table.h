#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sandbox/bigquery/project/database.h"
#include "sandbox/bigquery/project/schema.h"
#include "sandbox/kit/http_message.h"

namespace millrace::sandbox::bigquery {

// Since 1970, or a length of time.
using Millis = std::int64_t;

struct TableName {
  std::string project;
  std::string dataset;
  std::string table;

  // As in BigQuery's messages.
  [[nodiscard]] std::string dataset_id() const { return project + ':' + dataset; }
  [[nodiscard]] std::string id() const { return dataset_id() + '.' + table; }
};

struct Partitioning {
  std::string unit;  // HOUR, DAY, MONTH or YEAR.
  std::string column;

  bool operator==(const Partitioning&) const = default;
};

struct PartitionSize {
  std::int64_t rows = 0;
  std::vector<std::int64_t> bytes;  // Of each column.
};

// Never changed: a write makes new ones. That is what makes every write atomic and a snapshot free.
struct StoredRows {
  std::shared_ptr<const std::string> duckdb_table;
  std::map<std::string, PartitionSize> partitions;  // Without partitioning, all rows are under the empty name.
};

// Or a view.
struct Table {
  TableName name;
  Schema schema;
  std::optional<Partitioning> partitioning;
  std::optional<Millis> partition_life;
  std::vector<std::string> clustering;
  std::string description;
  TextMap extras;  // Keys that are only kept, with their JSON.
  std::optional<Millis> expires;
  Millis created = 0;
  Millis modified = 0;
  std::shared_ptr<const std::string> view_query;
  std::shared_ptr<const StoredRows> rows;  // Null for a view.

  [[nodiscard]] std::int64_t row_count() const;
  [[nodiscard]] std::int64_t bytes_in(const std::string& partition) const;
  [[nodiscard]] std::int64_t bytes() const;
  // Its rows in DuckDB's FROM.
  [[nodiscard]] std::string from(const std::string& alias = "stored") const;
};

// Throws Refusal for a name, schema, description, partitioning or clustering that BigQuery does not allow.
void check_table(const Table& table);

// ---- All SQL from here on is DuckDB's.

// A query for the table's columns. `values` has an expression by column name in lower case; other columns are NULL.
std::string select_into(const Table& table, const TextMap& values, const std::string& from);
// Each column as itself.
TextMap same_columns(const Schema& schema);

// Gives the table the rows of these queries, which `select_into` made. Throws Refusal if they do not fit.
void set_rows(Table& table, const std::shared_ptr<Database>& database, std::vector<std::string> queries);

// How many rows of each partition meet the condition. Partitions with none are left out.
std::map<std::string, std::int64_t> count_by_partition(const Table& table, Database& database, const std::string& alias,
                                                       const std::string& condition);

// The start of each row's partition.
std::string partition_start(const Partitioning& partitioning);

}  // namespace millrace::sandbox::bigquery
