#include "destinations/sql/connection.h"

#include <ranges>

#include "base/format.h"
#include "base/text.h"
#include "destinations/sql/ledger.h"
#include "destinations/sql/own_table.h"
#include "destinations/sql/row_collector.h"
#include "destinations/sql/statements.h"

namespace millrace::sql {
namespace {

std::string quoted(std::string_view text, char quote) {
  return quote + join(split(text, quote), std::string(2, quote)) + quote;
}

}  // namespace

void Connection::transaction(Purpose /*purpose*/, const std::string& /*table*/, const std::function<void()>& work) {
  execute("BEGIN");
  try {
    work();
  } catch (...) {
    execute("ROLLBACK");
    throw;
  }
  execute("COMMIT");
}

void Connection::create_own_table(const std::string& table, std::string_view columns) {
  execute(formatted("CREATE TABLE IF NOT EXISTS {} ({})", table, columns));
}

void Connection::change_schema(const SchemaChange& change) {
  const std::string view = qualified(latest_view_of(change.table));
  // A view fixes its columns when it is made.
  if (change.had_view) execute("DROP VIEW IF EXISTS " + view);
  for (const auto& statement : schema_statements(*this, change.table, change.migration)) execute(statement);
  if (change.migration.latest_view) {
    execute(formatted("CREATE VIEW {} AS {}", view, Ledger(*this).latest_rows_query(change.table)));
  }
}

std::string Connection::contents_of(const std::string& table) {
  return value(contents_query(qualified(table))).value_or("");
}

Dialect Connection::dialect() const {
  return {identifier, literal, "VARCHAR"};
}

std::string Connection::qualified(std::string_view table) const {
  return identifier(table);
}

std::vector<ResultRow> Connection::rows(const std::string& sql) {
  RowCollector collector;
  query(sql, collector);
  return std::move(collector.rows);
}

std::optional<std::string> Connection::value(const std::string& sql) {
  const auto result = rows(sql);
  return result.empty() ? std::nullopt : result.front().front();
}

std::string identifier(std::string_view name) {
  return quoted(name, '"');
}

std::string literal(std::string_view text) {
  return quoted(text, '\'');
}

std::string literals(const std::vector<std::string>& texts) {
  return "(" + join(texts | std::views::transform(literal), ", ") + ")";
}

}  // namespace millrace::sql
