#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "destinations/sql/scope.h"
#include "model/destination.h"

namespace millrace::sql {

struct SchemaChange {
  const std::string& table;
  const Migration& migration;
  bool had_view = false;
};

// What differs between transactional SQL warehouses: the driver and the dialect. The defaults suit one that has a
// single writer at a time. Failures are thrown as Error.
class Connection {
 public:
  enum class Purpose : std::uint8_t {
    look,    // Sees the warehouse as it was at one moment.
    load,    // Waits for, and shuts out, the table's other writers.
    define,  // Also those who create or change anything else in the schema.
  };

  virtual ~Connection() = default;

  virtual void query(const std::string& sql, ResultSink& sink) = 0;
  // Within a transaction, a failure may show only in a later call.
  virtual void execute(const std::string& sql) = 0;
  // The next query is a user's. If the connection was opened to read, it can write nothing and reach no file.
  virtual void confine() = 0;
  // Does the work atomically. An attempt that the warehouse undoes to let another writer by is made again.
  virtual void transaction(Purpose purpose, const std::string& table, const std::function<void()>& work);
  // Adds the rows within the open transaction. Returns how many the warehouse says it got.
  virtual std::int64_t append(const std::string& table, const BatchSource& rows) = 0;
  // Within the open transaction, unless it is there.
  virtual void create_own_table(const std::string& table, std::string_view columns);
  // Creates or alters the table and its view, within the open transaction.
  virtual void change_schema(const SchemaChange& change);

  // The stored names and the types of a table's columns, in order. Empty if there is no such table.
  virtual std::vector<Column> columns_of(const std::string& table) = 0;
  virtual bool has_view(const std::string& name) = 0;
  // The names of the tables that start with Millrace's prefix.
  virtual std::vector<ResultRow> own_tables() = 0;
  // A text that changes whenever others add rows, remove them or put them back from a copy.
  virtual std::string contents_of(const std::string& table);
  // Whether Millrace's own commits change that text too.
  [[nodiscard]] virtual bool contents_follow_commits() const { return true; }
  [[nodiscard]] virtual Diagnostics caveats() const { return {}; }

  [[nodiscard]] virtual Dialect dialect() const;
  // What the warehouse calls a table or a column that Millrace calls so.
  [[nodiscard]] virtual std::string stored_name(std::string_view name) const { return std::string(name); }
  // How a statement refers to something in the destination's schema.
  [[nodiscard]] virtual std::string qualified(std::string_view table) const;
  [[nodiscard]] virtual std::string_view type_name(FieldType type) const = 0;
  // What follows the type in a column's definition.
  [[nodiscard]] virtual std::string_view column_options(const Column& /*column*/) const { return ""; }

  std::vector<ResultRow> rows(const std::string& sql);
  // The first column of the first row, unless there is none or it is NULL.
  std::optional<std::string> value(const std::string& sql);
};

std::string identifier(std::string_view name);
std::string literal(std::string_view text);
// "('a', 'b')"
std::string literals(const std::vector<std::string>& texts);

}  // namespace millrace::sql
