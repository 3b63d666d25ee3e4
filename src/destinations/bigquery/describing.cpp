#include "destinations/bigquery/describing.h"

#include "base/text.h"
#include "destinations/bigquery/ledger.h"
#include "destinations/bigquery/results.h"
#include "destinations/bigquery/statements.h"
#include "destinations/sql/own_table.h"

namespace millrace::bigquery {
namespace {

using Status = StoredTable::Status;

// A copy that was put back may have as many rows, but not those of the last run.
bool has_same_rows(Session& session, const std::string& name, const Table& table, const Record& record) {
  if (table.rows() == record.rows && table.modified() == record.modified) return true;
  const Job job =
      session.jobs.run(session.jobs.query(row_counts_query(session.dataset.path_of(name), table, record.last_sync_id)));
  const ResultRow counts = rows_of(session, job).at(0);
  const auto count = [&](std::size_t column) { return parse_number<std::int64_t>(counts.at(column).value_or("")); };
  return count(0) == record.rows && count(1) >= record.last_rows_inserted;
}

StoredTable compare(Session& session, const std::string& name, const std::optional<Ledger::Reading>& reading) {
  const auto table = session.dataset.find(name);
  if (!table) return {.status = Status::absent};
  auto columns = table->columns();
  if (!reading || table->is_view() || !sql::has_system_columns(columns)) return {.status = Status::foreign};

  if (table->expires()) session.dataset.note_expiring(name);
  const Record& record = reading->record;
  sql::attach_fields(columns, record.promised_fields);
  const bool intact = sql::attach_fields(columns, record.fields) && has_same_rows(session, name, *table, record);
  return {.status = intact ? Status::intact : Status::altered,
          .columns = std::move(columns),
          .holdings = record.holdings,
          .has_latest_view = record.has_view && session.dataset.find(sql::latest_view_of(name))};
}

}  // namespace

StoredTable describe_table(Session& session, const std::string& name) {
  Ledger ledger(session, name);
  auto reading = ledger.read();
  while (true) {
    StoredTable stored = compare(session, name, reading);
    if (stored.status == Status::intact || stored.status == Status::absent) return stored;
    // Another writer may have committed between the look at the ledger and the look at the table.
    const auto earlier = std::exchange(reading, ledger.read());
    if (!reading || (earlier && earlier->version == reading->version)) return stored;
  }
}

}  // namespace millrace::bigquery
