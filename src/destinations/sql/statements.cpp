#include "destinations/sql/statements.h"

#include <map>
#include <ranges>

#include "base/format.h"
#include "base/text.h"
#include "model/naming.h"

namespace millrace::sql {
namespace {

std::string_view type_of(const Connection& dialect, const Column& column) {
  return dialect.type_name(column.type.value_or(FieldType::string));
}

std::string definition_of(const Connection& dialect, const Column& column) {
  return formatted("{} {}{}", identifier(column.name), type_of(dialect, column), dialect.column_options(column));
}

std::string comment_on(const std::string& table, const Column& column) {
  return formatted("COMMENT ON COLUMN {}.{} IS {}", identifier(table), identifier(column.name),
                   literal(column.description));
}

std::string between(const std::string& column, DayRange days) {
  return formatted("{} BETWEEN DATE '{}' AND DATE '{}'", identifier(column), to_text(days.first), to_text(days.last));
}

std::string account_in(const std::vector<std::string>& accounts) {
  return formatted("{} IN {}", kAccountIdColumn, literals(accounts));
}

// Warehouses limit how deep an expression may nest, and a plain chain of ORs nests once per term.
std::string any_of(std::span<const std::string> terms) {
  if (terms.size() == 1) return terms.front();
  const std::size_t half = terms.size() / 2;
  return formatted("({} OR {})", any_of(terms.first(half)), any_of(terms.subspan(half)));
}

}  // namespace

std::vector<std::string> schema_statements(const Connection& dialect, const std::string& table,
                                           const Migration& migration) {
  std::vector<std::string> statements;
  if (migration.from == StoredTable::Status::absent) {
    const auto define = [&](const Column& column) { return definition_of(dialect, column); };
    statements.push_back(formatted("CREATE TABLE {} ({})", identifier(table),
                                   join(migration.columns | std::views::transform(define), ", ")));
    for (const Column& column : migration.columns) statements.push_back(comment_on(table, column));
    return statements;
  }

  const auto alter = [&](const std::string& action) {
    statements.push_back(formatted("ALTER TABLE {} {}", identifier(table), action));
  };
  const auto rename = [&](const std::string& from, const std::string& to) {
    alter(formatted("RENAME COLUMN {} TO {}", identifier(from), identifier(to)));
  };
  // Renames go by way of a name that no column has, so that two columns can swap theirs.
  const auto aside = [](const ColumnChange& change) { return "moving " + change.old_name; };
  for (const ColumnChange& change : migration.changes) {
    if (change.kind == ColumnChange::Kind::rename) rename(change.old_name, aside(change));
  }
  for (const ColumnChange& change : migration.changes) {
    switch (change.kind) {
      case ColumnChange::Kind::rename: rename(aside(change), change.column.name); break;
      case ColumnChange::Kind::widen:
        alter(formatted("ALTER COLUMN {} TYPE {}", identifier(change.column.name), type_of(dialect, change.column)));
        break;
      case ColumnChange::Kind::add:
        alter(formatted("ADD COLUMN {} {}", identifier(change.column.name), type_of(dialect, change.column)));
        statements.push_back(comment_on(table, change.column));
        break;
    }
  }
  return statements;
}

std::string scope_condition(const Commit& commit) {
  std::vector<std::string> whole_accounts;
  std::map<DayRange, std::vector<std::string>> accounts_by_days;
  DaySet all_days;
  for (const AccountScope& scope : commit.scope) {
    if (!scope.days) {
      whole_accounts.push_back(scope.account);
      continue;
    }
    for (const DayRange days : scope.days->ranges()) accounts_by_days[days].push_back(scope.account);
    all_days.add(*scope.days);
  }

  std::vector<std::string> terms;
  terms.reserve(accounts_by_days.size());
  for (const auto& [days, accounts] : accounts_by_days) {
    terms.push_back(formatted("({} AND {})", between(commit.day_column, days), account_in(accounts)));
  }
  // The outer bounds let the warehouse skip what lies outside them.
  if (terms.size() > 1)
    terms = {formatted("({} AND {})", between(commit.day_column, all_days.bounds()), any_of(terms))};
  if (!whole_accounts.empty()) terms.push_back(account_in(whole_accounts));
  return join(terms, " OR ");
}

std::string tally_query(const Commit& commit, const std::string& condition) {
  return formatted(
      "SELECT account, sum(row_count), string_agg(CAST(row_day AS VARCHAR), ',') FROM "
      "(SELECT {} AS account, CAST({} AS DATE) AS row_day, count(*) AS row_count FROM {} WHERE {} GROUP BY 1, 2) AS "
      "days "
      "GROUP BY account",
      kAccountIdColumn, commit.day_column.empty() ? "NULL" : identifier(commit.day_column), identifier(commit.table),
      condition);
}

std::string contents_query(const std::string& table) {
  return formatted("SELECT concat(count(*), ' rows, loaded until ', max({})) FROM {}", kSyncedAtColumn,
                   identifier(table));
}

}  // namespace millrace::sql
