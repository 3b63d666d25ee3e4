#include "destinations/postgres/schema_change.h"

#include <ranges>

#include "base/format.h"
#include "destinations/postgres/change_watch.h"
#include "destinations/postgres/dependent_views.h"
#include "destinations/postgres/names.h"
#include "destinations/sql/ledger.h"
#include "destinations/sql/own_table.h"
#include "destinations/sql/statements.h"

namespace millrace::postgres {
namespace {

using Status = StoredTable::Status;

std::string oid_of(const sql::Connection& connection, const std::string& name) {
  return formatted("to_regclass({})", literal(connection.qualified(name)));
}

// Replacing a view may add columns, but not rename them. Each steps aside first, so that two can swap their names.
void follow_renames(sql::Connection& connection, const std::string& view, const std::string& table) {
  const auto columns = [&](const std::string& name) {
    return formatted(
        "(SELECT attname, row_number() OVER (ORDER BY attnum) AS place FROM pg_attribute "
        "WHERE attrelid = {} AND attnum > 0 AND NOT attisdropped)",
        oid_of(connection, name));
  };
  const auto renamed = connection.rows(
      formatted("SELECT v.attname, 'moving ' || place, t.attname FROM {} AS v JOIN {} AS t USING (place) "
                "WHERE v.attname <> t.attname",
                columns(view), columns(table)));
  for (const std::size_t step : {0U, 1U}) {
    for (const ResultRow& names : renamed) {
      connection.execute(formatted("ALTER VIEW {} RENAME COLUMN {} TO {}", connection.qualified(view),
                                   identifier(names.at(step).value()), identifier(names.at(step + 1).value())));
    }
  }
}

void update_latest_view(sql::Connection& connection, const sql::SchemaChange& change) {
  const std::string view = sql::latest_view_of(change.table);
  // A view that outlived its table shows one that was renamed.
  if (change.had_view && (!change.migration.latest_view || change.migration.from == Status::absent)) {
    connection.execute("DROP VIEW IF EXISTS " + connection.qualified(view));
  }
  if (!change.migration.latest_view) return;
  follow_renames(connection, view, change.table);
  const auto options = connection.value(
      formatted("SELECT 'WITH (' || array_to_string(reloptions, ', ') || ')' FROM pg_class WHERE oid = {}",
                oid_of(connection, view)));
  connection.execute(formatted("CREATE OR REPLACE VIEW {} {} AS {}", connection.qualified(view), options.value_or(""),
                               sql::Ledger(connection).latest_rows_query(change.table)));
}

// The server names it, which keeps it distinct however long the table's name is.
void index_days(sql::Connection& connection, const std::string& table, const std::string& column) {
  if (!connection.value(
          formatted("SELECT 1 FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0] "
                    "WHERE indrelid = {} AND attname = {} AND indisvalid AND indpred IS NULL",
                    oid_of(connection, table), literal(stored_name(column))))) {
    connection.execute(formatted("CREATE INDEX ON {} ({})", connection.qualified(table), identifier(column)));
  }
}

}  // namespace

void allow_deletes_if_published(sql::Connection& connection, const std::string& qualified_table) {
  if (connection.value(
          formatted("SELECT 1 FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = relnamespace "
                    "WHERE c.oid = {}::regclass AND relreplident = 'd' "
                    "AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary) "
                    "AND EXISTS (SELECT FROM pg_publication_tables WHERE schemaname = nspname AND tablename = relname)",
                    literal(qualified_table)))) {
    connection.execute(formatted("ALTER TABLE {} REPLICA IDENTITY FULL", qualified_table));
  }
}

void change_schema(sql::Connection& connection, const sql::SchemaChange& change) {
  const Migration& migration = change.migration;
  const auto make = [&](const Migration& part) {
    for (const auto& statement : sql::schema_statements(connection, change.table, part)) connection.execute(statement);
  };
  Migration others = migration;
  Migration widening{.from = migration.from};
  std::vector<std::string> widened;
  std::erase_if(others.changes, [&](const ColumnChange& each) {
    if (each.kind != ColumnChange::Kind::widen) return false;
    widening.changes.push_back(each);
    widened.push_back(stored_name(each.column.name));
    return true;
  });

  make(others);
  allow_deletes_if_published(connection, connection.qualified(change.table));
  update_latest_view(connection, change);
  if (!widened.empty()) with_views_set_aside(connection, change.table, widened, [&] { make(widening); });
  if (!migration.day_column.empty()) index_days(connection, change.table, migration.day_column);
  if (migration.from != Status::intact) watch(connection, change.table);
}

}  // namespace millrace::postgres
