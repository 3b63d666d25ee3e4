#include "destinations/duckdb/adbc.h"

#include <arrow-adbc/adbc_driver_manager.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>

#include <condition_variable>

#include "model/arrow_status.h"

// Linked rather than loaded by name: a library opened late looks for each of its symbols in all of Arrow's first.
extern "C" AdbcStatusCode duckdb_adbc_init(int version, void* driver, AdbcError* error);

namespace millrace::duckdb {
namespace {

using Statement = Handle<AdbcStatement, AdbcStatementRelease>;

void call(auto function, auto... arguments) {
  AdbcError error{};
  if (function(arguments..., &error) == ADBC_STATUS_OK) return;
  const std::string message = error.message == nullptr ? "DuckDB failed and gave no reason" : error.message;
  if (error.release != nullptr) error.release(&error);
  throw Error(ErrorKind::storage, message);
}

}  // namespace

Driver::Driver(const std::map<std::string, std::string>& options) {
  AdbcDatabase* database = &database_.object;
  call(AdbcDatabaseNew, database);
  call(AdbcDriverManagerDatabaseSetInitFunc, database, duckdb_adbc_init);
  for (const auto& [name, value] : options) call(AdbcDatabaseSetOption, database, name.c_str(), value.c_str());
  call(AdbcDatabaseInit, database);
  call(AdbcConnectionNew, &connection_.object);
  call(AdbcConnectionInit, &connection_.object, database);
}

void Driver::query(const std::string& sql, const std::function<void(arrow::RecordBatchReader&)>& read) {
  Statement statement;
  call(AdbcStatementNew, &connection_.object, &statement.object);
  call(AdbcStatementSetSqlQuery, &statement.object, sql.c_str());
  ArrowArrayStream stream{};
  call(AdbcStatementExecuteQuery, &statement.object, &stream, nullptr);
  read(*require(arrow::ImportRecordBatchReader(&stream)));
}

std::jthread Driver::interrupt_on(const std::stop_token& stop) {
  // DuckDB forgets an interruption when a statement starts, so one is not enough.
  return std::jthread([this, stop](const std::stop_token& ended) {
    constexpr auto kInterval = std::chrono::milliseconds(20);
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!never.wait_for(lock, ended, kInterval, [&] { return ended.stop_requested(); })) {
      if (stop.stop_requested()) AdbcConnectionCancel(&connection_.object, nullptr);
    }
  });
}

void Driver::execute(const std::string& sql) {
  query(sql, [](arrow::RecordBatchReader& reader) { require(reader.ToRecordBatches()); });
}

void Driver::ingest(const std::string& schema, const std::string& table,
                    std::shared_ptr<arrow::RecordBatchReader> batches) {
  Statement statement;
  call(AdbcStatementNew, &connection_.object, &statement.object);
  call(AdbcStatementSetOption, &statement.object, ADBC_INGEST_OPTION_TARGET_DB_SCHEMA, schema.c_str());
  call(AdbcStatementSetOption, &statement.object, ADBC_INGEST_OPTION_TARGET_TABLE, table.c_str());
  call(AdbcStatementSetOption, &statement.object, ADBC_INGEST_OPTION_MODE, ADBC_INGEST_OPTION_MODE_APPEND);
  ArrowArrayStream stream{};
  require(arrow::ExportRecordBatchReader(std::move(batches), &stream));
  call(AdbcStatementBindStream, &statement.object, &stream);
  call(AdbcStatementExecuteQuery, &statement.object, nullptr, nullptr);
}

}  // namespace millrace::duckdb
