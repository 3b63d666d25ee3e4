#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/destination.h"

namespace millrace::sql {

// What differs between transactional SQL warehouses: the driver and the dialect. Unqualified names resolve in the
// destination's schema. Failures are thrown as Error.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual void query(const std::string& sql, ResultSink& sink) = 0;
  virtual void execute(const std::string& sql) = 0;
  // From now on the SQL is a user's. If the connection was opened to read, it can write nothing and reach no file.
  virtual void confine() = 0;
  // Adds the rows within the open transaction.
  virtual void append(const std::string& table, const BatchSource& rows) = 0;

  // The names and types of a table's columns, in order. Empty if there is no such table.
  virtual std::vector<Column> columns_of(const std::string& table) = 0;
  virtual bool has_view(const std::string& name) = 0;

  [[nodiscard]] virtual std::string_view type_name(FieldType type) const = 0;
  // What follows the type in a column's definition.
  [[nodiscard]] virtual std::string_view column_options(const Column& column) const = 0;

  std::vector<ResultRow> rows(const std::string& sql);
  // The first column of the first row, unless there is none or it is NULL.
  std::optional<std::string> value(const std::string& sql);
};

std::string identifier(std::string_view name);
std::string literal(std::string_view text);
// "('a', 'b')"
std::string literals(const std::vector<std::string>& texts);

}  // namespace millrace::sql
