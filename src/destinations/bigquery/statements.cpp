#include "destinations/bigquery/statements.h"

#include <ranges>

#include "base/format.h"
#include "base/text.h"
#include "destinations/bigquery/table.h"
#include "model/naming.h"

namespace millrace::bigquery {
namespace {

std::string quoted(std::string_view text, char quote) {
  std::string result(1, quote);
  for (const char each : text) {
    if (static_cast<unsigned char>(each) < ' ') {
      result += formatted("\\x{:02x}", static_cast<int>(each));
      continue;
    }
    if (each == quote || each == '\\') result += '\\';
    result += each;
  }
  return result + quote;
}

std::string names_of(const std::vector<Column>& columns, const std::string& prefix) {
  return join(columns | std::views::transform([&](const Column& column) { return prefix + identifier(column.name); }),
              ", ");
}

}  // namespace

std::string identifier(std::string_view name) {
  return quoted(name, '`');
}

std::string literal(std::string_view text) {
  return quoted(text, '\'');
}

// With a join that is never true, BigQuery reads only the partitions that the condition names.
std::string merge_statement(const std::string& table, const std::string& staging, const std::vector<Column>& columns,
                            const std::string& condition) {
  return formatted("MERGE {} AS target USING {} AS source ON FALSE\n{}WHEN NOT MATCHED THEN INSERT ({}) VALUES ({})",
                   table, staging,
                   condition.empty() ? "" : formatted("WHEN NOT MATCHED BY SOURCE AND {} THEN DELETE\n", condition),
                   names_of(columns, ""), names_of(columns, "source."));
}

std::string delete_statement(const std::string& table, const std::string& condition) {
  return formatted("DELETE FROM {} AS target WHERE {}", table, condition);
}

// Renames go by way of a name that no column has, so that two columns can swap theirs.
std::string rename_statement(const std::string& table, const std::vector<ColumnChange>& changes) {
  std::vector<std::string> there;
  std::vector<std::string> back;
  for (const ColumnChange& change : changes) {
    if (change.kind != ColumnChange::Kind::rename) continue;
    const std::string aside = identifier("_millrace_moving_" + change.old_name);
    there.push_back(formatted("RENAME COLUMN {} TO {}", identifier(change.old_name), aside));
    back.push_back(formatted("RENAME COLUMN {} TO {}", aside, identifier(change.column.name)));
  }
  return there.empty() ? "" : formatted("ALTER TABLE {} {}, {}", table, join(there, ", "), join(back, ", "));
}

std::string widen_statement(const std::string& table, const Column& column) {
  return formatted("ALTER TABLE {} ALTER COLUMN {} SET DATA TYPE {}", table, identifier(column.name),
                   type_name(column.type.value_or(FieldType::string)));
}

std::string latest_rows_query(const std::string& table, const std::map<std::string, Instant>& emptied) {
  std::map<Instant, std::vector<std::string>> accounts_by_time;
  for (const auto& [account, time] : emptied) accounts_by_time[time].push_back(literal(account));
  std::string condition = "TRUE";
  for (const auto& [time, accounts] : accounts_by_time) {
    condition += formatted("\n  AND NOT (snapshots.{} IN ({}) AND snapshots.{} <= TIMESTAMP '{:%F %T}+00')",
                           kAccountIdColumn, join(accounts, ", "), kSyncedAtColumn, time);
  }
  return formatted(
      "SELECT snapshots.* FROM {0} AS snapshots\nWHERE {1}\n"
      "QUALIFY snapshots.{2} = MAX(snapshots.{2}) OVER (PARTITION BY snapshots.{3})",
      table, condition, kSyncedAtColumn, kAccountIdColumn);
}

std::string row_counts_query(const std::string& table, const std::string& sync_id) {
  return formatted("SELECT COUNT(*), COUNT(IF(target.{} = {}, 1, NULL)) FROM {} AS target", kSyncIdColumn,
                   literal(sync_id), table);
}

}  // namespace millrace::bigquery
