#include "harness/duckdb_warehouse.h"

#include "base/format.h"

namespace millrace::testing {

Settings DuckDbWarehouse::settings() const {
  return {{"path", {(folder.path() / path_).string()}}, {"schema", {schema_}}};
}

void DuckDbWarehouse::tamper(const std::string& sql) {
  sorted_rows(*destination().open(Access::write, {}), sql);
}

std::string DuckDbWarehouse::description_of(const std::string& table, const std::string& column) {
  return rows(formatted("SELECT comment FROM duckdb_columns() WHERE table_name = '{}' AND column_name = '{}'", table,
                        column))
      .at(0);
}

void DuckDbWarehouse::save() {
  copy_contents(folder, saved_);
}

void DuckDbWarehouse::restore() {
  copy_contents(saved_, folder);
}

}  // namespace millrace::testing
