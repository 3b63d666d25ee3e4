#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sandbox/bigquery/project/schema.h"

namespace millrace::sandbox::bigquery {

// An in-memory DuckDB, which starts on first use. Its SQL is DuckDB's, and its errors are thrown as `invalidQuery`.
// Thread-safe.
class Database {
 public:
  Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  void execute(const std::string& sql);
  // The query's columns as BigQuery would type and name them, without running it.
  Schema describe(const std::string& query);
  // Every value as text, and NULL as empty text.
  std::vector<std::vector<std::string>> texts(const std::string& query);

  // Keeps the query's rows in a table, for as long as its name is held.
  friend std::shared_ptr<const std::string> materialise(const std::shared_ptr<Database>& database,
                                                        const std::string& query);

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

std::string duckdb_name(std::string_view name);
std::string duckdb_text(std::string_view text);

}  // namespace millrace::sandbox::bigquery
