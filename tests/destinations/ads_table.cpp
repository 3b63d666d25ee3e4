#include "ads_table.h"

#include <arrow/record_batch.h>

#include "base/hashing.h"
#include "engine/batch_builder.h"
#include "model/naming.h"
#include "plan/migration.h"
#include "support/fake_clock.h"

namespace millrace::testing {

DayRange march(int first, int last) {
  return {day("2026-02-28") + Days(first), day("2026-02-28") + Days(last)};
}

std::unique_ptr<Warehouse> Ads::open(Access access) const {
  return destination.open(access, {});
}

StoredTable Ads::describe() const {
  return open(Access::read)->describe(table.name);
}

Rows Ads::rows(const std::string& sql) const {
  return sorted_rows(*open(Access::read), sql);
}

Ads& Ads::migrate() {
  const Migration migration = plan::plan_migration(table, describe());
  open()->migrate(table.name, migration);
  return *this;
}

Commit Ads::commit_of(std::vector<AccountScope> scope, const std::vector<Cells>& rows) const {
  const std::string sync_id = random_uuid();
  std::vector<Field> columns{{std::string(kAccountIdColumn)}};
  columns.append_range(table.query.fields);
  columns.push_back({std::string(kSyncIdColumn)});
  columns.push_back({std::string(kSyncedAtColumn), FieldType::timestamp});
  engine::BatchBuilder builder(columns);
  static std::atomic<int> tick;
  const Instant now = instant("2026-04-01T00:00:00Z") + Duration(++tick);

  arrow::RecordBatchVector batches;
  for (const Cells& row : rows) {
    std::vector<Value> values;
    for (const auto& cell : row)
      values.push_back(cell ? parse_value(*cell, columns[values.size()].type).value() : Value());
    values.insert(values.end(), {std::string_view(sync_id), now});
    builder.append("id", values);
    if (builder.full() || &row == &rows.back()) batches.push_back(builder.finish());
  }
  return {
      .id = random_uuid(),
      .table = table.name,
      .sync_id = sync_id,
      .time = now,
      .fence = {"writer", 5},
      .shape = {table.mode},
      .day_column = "date",
      .scope = std::move(scope),
      .rows = [batches, next = std::size_t{0}]() mutable { return next < batches.size() ? batches[next++] : nullptr; },
      .row_count = std::ssize(rows)};
}

Receipt Ads::load(std::vector<AccountScope> scope, const std::vector<Cells>& rows) const {
  return open()->commit(commit_of(std::move(scope), rows));
}

Ads& Ads::seed() {
  migrate().load({{"A"}, {"B"}}, {{"A", "2026-03-01", "1"}, {"A", "2026-03-02", "2"}, {"B", "2026-03-02", "3"}});
  return *this;
}

}  // namespace millrace::testing
