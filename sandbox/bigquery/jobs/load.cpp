#include "sandbox/bigquery/jobs/load.h"

#include "base/format.h"
#include "sandbox/bigquery/jobs/parquet_file.h"
#include "sandbox/bigquery/project/writes.h"
#include "sandbox/bigquery/sql/cost.h"

namespace millrace::sandbox::bigquery {
namespace {

// The table's schema once the columns of the file are in it.
Schema accommodate(const Table& table, const Schema& incoming, const Load& load) {
  const auto mismatch = [&](const std::string& detail) {
    return invalid(formatted("Provided Schema does not match Table {}. {}", table.name.id(), detail));
  };
  Schema schema = table.schema;
  for (Field& field : schema) {
    const Field* given = find_field(incoming, field.name);
    if (given != nullptr && (given->type != field.type || field.repeated())) {
      throw mismatch(formatted("Field {} has changed type from {} to {}", field.name, field.type, given->type));
    }
    if (!field.required() || (given != nullptr && given->required())) continue;
    if (!load.may_relax_fields)
      throw mismatch(formatted("Field {} has changed mode from REQUIRED to NULLABLE", field.name));
    field.mode = "NULLABLE";
  }
  for (const Field& field : incoming) {
    if (find_field(schema, field.name) != nullptr) continue;
    if (!load.may_add_fields) throw mismatch(formatted("Cannot add fields (field: {})", field.name));
    schema.push_back(field);
  }
  check_evolution(table.schema, schema, table.name.id());
  return schema;
}

void check_destination(const Table& table, const Load& load) {
  if (table.view_query) {
    throw invalid(table.name.id() + " is not allowed for this operation because it currently has type VIEW.");
  }
  if ((load.table.partitioning && load.table.partitioning != table.partitioning) ||
      (!load.table.clustering.empty() && load.table.clustering != table.clustering)) {
    throw invalid("Incompatible table partitioning specification.");
  }
  if (load.disposition == "WRITE_EMPTY" && table.row_count() > 0) throw duplicate("Table " + table.name.id());
}

}  // namespace

void run_load(Project& project, const Load& load, JobRecord& record) {
  const Table* existing = load.may_create ? project.find(load.table.name) : &project.table(load.table.name);
  if (existing != nullptr) check_destination(*existing, load);
  const Table before = existing != nullptr ? *existing : load.table;

  const ParquetFile file(*load.parquet);
  const Schema in_file = file.schema(project.database());
  const Schema incoming = load.table.schema.empty() ? in_file : accommodate(load.table, in_file, {});
  Table after = before;
  after.schema =
      existing == nullptr || load.disposition == "WRITE_TRUNCATE" ? incoming : accommodate(before, incoming, load);
  check_table(after);

  const bool appends = existing != nullptr && load.disposition == "WRITE_APPEND";
  std::vector<std::string> queries;
  if (appends) queries.push_back(select_into(after, same_columns(before.schema), before.from()));
  queries.push_back(select_into(after, same_columns(in_file), file.from()));
  set_rows(after, project.state.database, queries);

  const auto removed = appends ? PartitionCounts{} : row_counts(before);
  const auto changed = changed_partitions(before, removed, after);
  if (after.partitioning) project.spend(Quota::partition_modifications, after, changed.size());
  const auto inserted = after.row_count() - (appends ? before.row_count() : 0);
  if (existing == nullptr) {
    project.add(std::move(after));
  } else {
    project.alter(std::move(after));
  }
  record.rows_inserted = inserted;
  record.rows_deleted = total_of(removed);
  add_partitions(record.partitions_touched, changed);
}

}  // namespace millrace::sandbox::bigquery
