#include "destinations/sql/statements.h"

#include <ranges>

#include "base/format.h"
#include "base/text.h"
#include "model/naming.h"

namespace millrace::sql {
namespace {

std::string name_in(const Connection& connection, const std::string& column) {
  return connection.dialect().identifier(column);
}

std::string_view type_of(const Connection& connection, const Column& column) {
  return connection.type_name(column.type.value_or(FieldType::string));
}

std::string definition_of(const Connection& connection, const Column& column) {
  return formatted("{} {}{}", name_in(connection, column.name), type_of(connection, column),
                   connection.column_options(column));
}

std::string comment_on(const Connection& connection, const std::string& table, const Column& column) {
  return formatted("COMMENT ON COLUMN {}.{} IS {}", connection.qualified(table), name_in(connection, column.name),
                   literal(column.description));
}

}  // namespace

std::vector<std::string> schema_statements(const Connection& connection, const std::string& table,
                                           const Migration& migration) {
  std::vector<std::string> statements;
  if (migration.from == StoredTable::Status::absent) {
    const auto define = [&](const Column& column) { return definition_of(connection, column); };
    statements.push_back(formatted("CREATE TABLE {} ({})", connection.qualified(table),
                                   join(migration.columns | std::views::transform(define), ", ")));
    for (const Column& column : migration.columns) statements.push_back(comment_on(connection, table, column));
    return statements;
  }

  const auto alter = [&](const std::string& action) {
    statements.push_back(formatted("ALTER TABLE {} {}", connection.qualified(table), action));
  };
  const auto rename = [&](const std::string& from, const std::string& to) {
    alter(formatted("RENAME COLUMN {} TO {}", name_in(connection, from), name_in(connection, to)));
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
        alter(formatted("ALTER COLUMN {} TYPE {}", name_in(connection, change.column.name),
                        type_of(connection, change.column)));
        break;
      case ColumnChange::Kind::add:
        alter(
            formatted("ADD COLUMN {} {}", name_in(connection, change.column.name), type_of(connection, change.column)));
        statements.push_back(comment_on(connection, table, change.column));
        break;
    }
  }
  return statements;
}

std::string contents_query(const std::string& table) {
  return formatted("SELECT concat(count(*), ' rows, loaded until ', max({})) FROM {}", kSyncedAtColumn, table);
}

}  // namespace millrace::sql
