#pragma once

#include <arrow-adbc/adbc.h>

#include <functional>
#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

namespace arrow {
class RecordBatchReader;
}

namespace millrace::duckdb {

// Owns an ADBC object, and releases it if it was ever made.
template <typename Object, AdbcStatusCode (*release)(Object*, AdbcError*)>
struct Handle {
  Object object{};

  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (object.private_data != nullptr) release(&object, nullptr);
  }
};

// One connection to DuckDB through its ADBC driver, as the library comes with no header of its own.
// Failures are thrown as Error(storage), in DuckDB's words.
class Driver {
 public:
  // The options are DuckDB's settings, and `path`.
  explicit Driver(const std::map<std::string, std::string>& options);

  void execute(const std::string& sql);
  void query(const std::string& sql, const std::function<void(arrow::RecordBatchReader&)>& read);
  // The batches must have every column of the table, in order.
  void ingest(const std::string& schema, const std::string& table, std::shared_ptr<arrow::RecordBatchReader> batches);

  // For as long as the result lives, a stop makes whatever runs on the connection fail.
  [[nodiscard]] std::jthread interrupt_on(const std::stop_token& stop);

 private:
  Handle<AdbcDatabase, AdbcDatabaseRelease> database_;
  Handle<AdbcConnection, AdbcConnectionRelease> connection_;
};

}  // namespace millrace::duckdb
