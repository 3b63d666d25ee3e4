#include "sandbox/bigquery/project/table.h"

#include <algorithm>
#include <numeric>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/project/refusal.h"

namespace millrace::sandbox::bigquery {
namespace {

constexpr std::size_t kMaxTableName = 1'024;
constexpr std::size_t kMaxDescription = 16'384;
constexpr std::size_t kMaxClusteringColumns = 4;
constexpr std::size_t kMaxPartitions = 10'000;

const TextMap& partition_formats() {
  static const TextMap kFormats{{"HOUR", "%Y%m%d%H"}, {"DAY", "%Y%m%d"}, {"MONTH", "%Y%m"}, {"YEAR", "%Y"}};
  return kFormats;
}

void check_partitioning(const Partitioning& partitioning, const Schema& schema) {
  if (!partition_formats().contains(partitioning.unit)) {
    throw invalid(formatted("Invalid value for type: {} is not a valid value", partitioning.unit));
  }
  if (partitioning.column.empty()) throw not_modelled("partitioning by ingestion time");
  const Field* field = find_field(schema, partitioning.column);
  if (field == nullptr) throw invalid("The field specified for partitioning cannot be found in the schema.");
  const bool fits =
      field->type == "TIMESTAMP" || field->type == "DATETIME" || (field->type == "DATE" && partitioning.unit != "HOUR");
  if (!fits || field->repeated()) {
    throw invalid(
        formatted("The field specified for time partitioning can only be of type TIMESTAMP, DATE or DATETIME. The type "
                  "found is: {}.",
                  field->type));
  }
}

void check_clustering(const std::vector<std::string>& columns, const Schema& schema) {
  if (columns.size() > kMaxClusteringColumns) throw invalid("Too many clustering fields, exceeding the limit of 4.");
  for (const auto& column : columns) {
    const Field* field = find_field(schema, column);
    if (field == nullptr) {
      throw invalid("The field specified for clustering cannot be found in the schema. Invalid field: " + column);
    }
    if (field->repeated() || field->type == "FLOAT" || field->type == "RECORD" || field->type == "BYTES") {
      throw invalid(formatted("Field {} has type {}, which is not supported for clustering.", column, field->type));
    }
  }
}

// The first column names the partition.
std::string by_partition(const Table& table, const std::string& aggregates, const std::string& from) {
  if (!table.partitioning) return formatted("SELECT '', {} FROM {} HAVING count(*) > 0", aggregates, from);
  const auto start = partition_start(*table.partitioning);
  return formatted("SELECT coalesce(strftime({0}, '{1}'), '__NULL__'), {2} FROM {3} GROUP BY {0}", start,
                   partition_formats().at(table.partitioning->unit), aggregates, from);
}

std::string size_of(const Field& field) {
  const auto column = duckdb_name(field.name);
  if (field.repeated() || field.type == "RECORD") return formatted("sum(strlen(CAST({} AS VARCHAR)))", column);
  auto fixed = formatted("count({}) * {}", column, find_type(field.type)->bytes);
  if (field.type != "STRING" && field.type != "BYTES") return fixed;
  return formatted("{} + sum({}({}))", fixed, field.type == "STRING" ? "strlen" : "octet_length", column);
}

std::int64_t number_in(const std::string& text) {
  return parse_number<std::int64_t>(text).value_or(0);
}

void check_required(const Table& table, Database& database, const std::string& rows) {
  for (const Field& field : table.schema) {
    if (field.required() &&
        !database.texts(formatted("SELECT 1 FROM {} WHERE {} IS NULL LIMIT 1", rows, duckdb_name(field.name)))
             .empty()) {
      throw invalid_query(formatted("Required field {} cannot be null", field.name));
    }
  }
}

}  // namespace

std::int64_t Table::row_count() const {
  std::int64_t count = 0;
  for (const auto& [partition, size] : rows->partitions) count += size.rows;
  return count;
}

std::int64_t Table::bytes_in(const std::string& partition) const {
  const auto found = rows->partitions.find(partition);
  return found == rows->partitions.end() ? 0 : std::reduce(found->second.bytes.begin(), found->second.bytes.end());
}

std::int64_t Table::bytes() const {
  std::int64_t total = 0;
  for (const auto& [partition, size] : rows->partitions) total += bytes_in(partition);
  return total;
}

std::string Table::from(const std::string& alias) const {
  return formatted("{} AS {}", *rows->duckdb_table, duckdb_name(alias));
}

void check_table(const Table& table) {
  const auto& id = table.name.table;
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter > 0x7F || std::string_view("_- ").contains(static_cast<char>(letter));
  };
  if (id.empty() || id.size() > kMaxTableName || !std::ranges::all_of(id, is_allowed)) {
    throw invalid(formatted("Invalid table ID \"{}\".", id));
  }
  if (count_characters(table.description) > kMaxDescription) {
    throw invalid("The description is too long. The maximum length is 16384.");
  }
  if (table.schema.empty()) throw not_modelled("a table with no schema");
  check_schema(table.schema);
  if (table.view_query && (table.partitioning || !table.clustering.empty())) {
    throw invalid("A view cannot be partitioned or clustered.");
  }
  if (table.partitioning) check_partitioning(*table.partitioning, table.schema);
  check_clustering(table.clustering, table.schema);
}

std::string select_into(const Table& table, const TextMap& values, const std::string& from) {
  std::vector<std::string> columns;
  for (const Field& field : table.schema) {
    const auto value = entry_of(values, to_lower(field.name));
    columns.push_back(
        formatted("CAST({} AS {}) AS {}", value.empty() ? "NULL" : value, duckdb_type(field), duckdb_name(field.name)));
  }
  return formatted("SELECT {} FROM {}", join(columns, ", "), from);
}

TextMap same_columns(const Schema& schema) {
  TextMap values;
  for (const Field& field : schema) values[to_lower(field.name)] = duckdb_name(field.name);
  return values;
}

void set_rows(Table& table, const std::shared_ptr<Database>& database, std::vector<std::string> queries) {
  const bool is_empty = queries.empty();
  if (is_empty) queries = {select_into(table, {}, "range(0)")};
  StoredRows rows{.duckdb_table = materialise(database, join(queries, " UNION ALL "))};
  if (!is_empty) {
    check_required(table, *database, *rows.duckdb_table);
    std::string aggregates = "count(*)";
    for (const Field& field : table.schema) aggregates += ", " + size_of(field);
    for (const auto& sizes : database->texts(by_partition(table, aggregates, *rows.duckdb_table))) {
      PartitionSize& size = rows.partitions[sizes[0]];
      size.rows = number_in(sizes[1]);
      std::transform(sizes.begin() + 2, sizes.end(), std::back_inserter(size.bytes), number_in);
    }
  }
  if (rows.partitions.size() > kMaxPartitions) {
    throw Refusal(400, "resourcesExceeded",
                  formatted("Table {} would have more than 10000 partitions.", table.name.id()));
  }
  table.rows = std::make_shared<const StoredRows>(std::move(rows));
}

std::map<std::string, std::int64_t> count_by_partition(const Table& table, Database& database, const std::string& alias,
                                                       const std::string& condition) {
  std::map<std::string, std::int64_t> counts;
  const auto from = formatted("{} WHERE {}", table.from(alias), condition);
  for (const auto& row : database.texts(by_partition(table, "count(*)", from))) counts[row[0]] = number_in(row[1]);
  return counts;
}

std::string partition_start(const Partitioning& partitioning) {
  return formatted("date_trunc('{}', {})", partitioning.unit, duckdb_name(partitioning.column));
}

}  // namespace millrace::sandbox::bigquery
