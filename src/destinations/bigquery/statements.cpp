#include "destinations/bigquery/statements.h"

#include <ranges>

#include "base/format.h"
#include "base/hashing.h"
#include "base/text.h"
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
  return formatted(
      "MERGE {} AS target USING {} AS source ON FALSE\nWHEN NOT MATCHED BY SOURCE AND {} THEN DELETE\n"
      "WHEN NOT MATCHED THEN INSERT ({}) VALUES ({})",
      table, staging, condition, names_of(columns, ""), names_of(columns, "source."));
}

std::string insert_statement(const std::string& table, const std::string& staging, const std::vector<Column>& columns) {
  return formatted("INSERT INTO {} ({}) SELECT {} FROM {} AS source", table, names_of(columns, ""),
                   names_of(columns, "source."), staging);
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

std::string in_any_partition(const Table& table) {
  if (table.partition_column().empty()) return "TRUE";
  return formatted("(target.{0} IS NULL OR target.{0} IS NOT NULL)", identifier(table.partition_column()));
}

std::string latest_rows_query(const std::string& path, const Table& table, const std::map<std::string, Pin>& pins) {
  std::map<Pin, std::vector<std::string>> accounts_by_pin;
  for (const auto& [account, pin] : pins) accounts_by_pin[pin].push_back(literal(account));
  std::string condition = in_any_partition(table);
  for (const auto& [pin, accounts] : accounts_by_pin) {
    condition += formatted(
        "\n  AND NOT (target.{} IN ({}) AND target.{} <= TIMESTAMP '{:%F %T}+00' AND target.{} != {})",
        kAccountIdColumn, join(accounts, ", "), kSyncedAtColumn, pin.until, kSyncIdColumn, literal(pin.sync_id));
  }
  // The columns that BigQuery reports for a view, which dashboards go by, change only when its text does.
  std::string layout;
  for (const Column& column : table.columns())
    layout += formatted("{} {},", column.name, type_name(column.type.value_or(FieldType::string)));
  return formatted(
      "-- Layout {4}\nSELECT target.* FROM {0} AS target\nWHERE {1}\n"
      "QUALIFY target.{2} = MAX(target.{2}) OVER (PARTITION BY target.{3})",
      path, condition, kSyncedAtColumn, kAccountIdColumn, sha256_hex(layout));
}

std::string row_counts_query(const std::string& path, const Table& table, const std::string& sync_id) {
  return formatted("SELECT COUNT(*), COUNT(IF(target.{} = {}, 1, NULL)) FROM {} AS target WHERE {}", kSyncIdColumn,
                   literal(sync_id), path, in_any_partition(table));
}

}  // namespace millrace::bigquery
