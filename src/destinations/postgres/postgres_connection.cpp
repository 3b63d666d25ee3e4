#include "destinations/postgres/postgres_connection.h"

#include <arrow/array/util.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <ranges>

#include "base/format.h"
#include "base/hashing.h"
#include "base/text.h"
#include "destinations/postgres/change_watch.h"
#include "destinations/postgres/names.h"
#include "destinations/postgres/query_guard.h"
#include "destinations/postgres/result_text.h"
#include "destinations/postgres/schema_change.h"
#include "destinations/sql/batches.h"
#include "destinations/sql/ledger.h"
#include "model/arrow_status.h"
#include "model/naming.h"

namespace millrace::postgres {
namespace {

// In the order of FieldType, as `format_type` prints them.
constexpr std::array kTypeNames{
    "text", "bigint", "double precision", "numeric(38,9)", "date", "timestamp with time zone", "boolean"};

// Whatever the server, the database or the role prefers. Others' functions and operators stay out of reach.
constexpr auto kSettings =
    "SET LOCAL search_path = pg_catalog, pg_temp; SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL TimeZone = UTC; "
    "SET LOCAL extra_float_digits = 1; SET LOCAL jit = off";

// A policy that hid rows from a delete would double them, and a commit must be on disk before the spool is emptied.
// The server has to let go of a client that has vanished, since its successor waits for its locks.
constexpr auto kWriteSettings =
    "SET LOCAL row_security = off; "
    "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'; "
    "SET LOCAL tcp_keepalives_idle = 30; SET LOCAL tcp_keepalives_interval = 10; SET LOCAL tcp_keepalives_count = 6; "
    "SET LOCAL idle_in_transaction_session_timeout = '5min'; SET LOCAL lock_timeout = 0";

// New readers queue behind a change of columns that waits for a lock, so it soon gives way and tries again.
constexpr auto kLockPatience = "SET LOCAL lock_timeout = '2s'";
constexpr int kMostAttempts = 15;
constexpr auto kPauseBetweenAttempts = std::chrono::seconds(2);

constexpr int kRowsPerFetch = 1000;

std::optional<FieldType> type_named(std::string_view name) {
  if (name == "character varying") return FieldType::string;
  if (name == "numeric") return FieldType::numeric;
  const auto* found = std::ranges::find(kTypeNames, name);
  if (found == kTypeNames.end()) return std::nullopt;
  return static_cast<FieldType>(found - kTypeNames.begin());
}

std::string lock_on(const std::string& name) {
  return formatted("SELECT pg_advisory_xact_lock(x'{}'::bigint)", sha256_hex("millrace " + name).substr(0, 16));
}

// The batch's columns, with the types that the table gives them.
std::shared_ptr<arrow::Schema> schema_for(const arrow::Schema& given, const std::vector<Column>& stored,
                                          const std::string& table) {
  std::vector<Column> columns;
  for (const std::string& name : given.field_names()) {
    const auto column = std::ranges::find(stored, stored_name(name), &Column::name);
    if (column == stored.end() || !column->type) {
      throw Error(ErrorKind::conflict, formatted("column `{}` of `{}` was changed during the load", name, table),
                  "sync again");
    }
    columns.push_back({.name = name, .type = column->type});
  }
  return sql::writable_schema(columns);
}

}  // namespace

PostgresConnection::PostgresConnection(const Address& address, Access access, Clock& clock, const std::stop_token& stop)
    : session_(address, stop), schema_(address.schema), access_(access), clock_(clock), stop_(stop) {}

Result PostgresConnection::run(const std::string& sql) {
  // Statements that are sent together share a transaction.
  if (!in_transaction_) held_back_ = formatted("{}; ", kSettings);
  return session_.run(without_nul(std::exchange(held_back_, {}) + sql));
}

void PostgresConnection::execute(const std::string& sql) {
  if (in_transaction_) {
    held_back_ += sql + "; ";
  } else {
    run(sql);
  }
}

void PostgresConnection::query(const std::string& sql, ResultSink& sink) {
  if (std::exchange(confined_, false)) return query_for_user(sql, sink);
  const Result result = run(sql);
  sink.begin(result_columns(result));
  read_as_text(result, sink);
}

void PostgresConnection::within(const std::function<void()>& work) {
  in_transaction_ = true;
  try {
    work();
  } catch (...) {
    in_transaction_ = false;
    held_back_.clear();
    session_.roll_back();
    throw;
  }
  in_transaction_ = false;
}

// A cursor can be declared only for a query, and gives its rows a few at a time.
void PostgresConnection::query_for_user(const std::string& sql, ResultSink& sink) {
  within([&] {
    execute(formatted("BEGIN READ ONLY; {}", kSettings));
    check_query(*this, schema_, sql);
    run(formatted("SET LOCAL search_path = {}; SET LOCAL cursor_tuple_fraction = 1", identifier(schema_)));
    try {
      session_.run_one("DECLARE millrace NO SCROLL CURSOR FOR " + sql);
    } catch (const Error& error) {
      if (session_.last_failure().state != "42601") throw;
      throw Error(error.kind(), error.what(), "write one SELECT statement");
    }
    for (bool first = true;; first = false) {
      const Result rows = run(formatted("FETCH {} FROM millrace", kRowsPerFetch));
      if (first) sink.begin(result_columns(rows));
      if (read_as_text(rows, sink) < kRowsPerFetch) break;
    }
    session_.roll_back();
  });
}

// Each statement after the locks sees all that their last holder committed, so a fence cannot be missed.
void PostgresConnection::begin(Purpose purpose, const std::string& table) {
  if (purpose == Purpose::look)
    return execute(formatted("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {}", kSettings));
  execute(formatted("BEGIN ISOLATION LEVEL READ COMMITTED {}; {}; {}; {}", access_ == Access::read ? "READ ONLY" : "",
                    kSettings, kWriteSettings, kOwnChanges));
  execute(lock_on(qualified(table)));
  if (purpose == Purpose::define) execute(lock_on(identifier(schema_)));
  execute(kLockPatience);
  // Even with IF NOT EXISTS, this would need a right that the schema's owner may lack.
  if (purpose == Purpose::define && !value("SELECT 1 FROM pg_namespace WHERE nspname = " + literal(schema_))) {
    execute("CREATE SCHEMA " + identifier(schema_));
  }
}

void PostgresConnection::transaction(Purpose purpose, const std::string& table, const std::function<void()>& work) {
  for (int attempt = 1;; ++attempt) {
    try {
      return within([&] {
        begin(purpose, table);
        work();
        run("COMMIT");
      });
    } catch (const Error&) {
      if (!session_.last_failure().is_contention() || attempt == kMostAttempts) throw;
    }
    clock_.sleep_for(kPauseBetweenAttempts, stop_);
  }
}

// Straight into the table: until the commit nobody else sees the rows, just as if they were staged.
std::int64_t PostgresConnection::append(const std::string& table, const BatchSource& rows) {
  const auto stored = columns_of(table);
  std::int64_t taken = 0;
  for (auto batch = rows(); batch;) {
    const auto given = batch->schema();
    const auto schema = schema_for(*given, stored, table);
    run(formatted("COPY {} ({}) FROM STDIN (FORMAT binary)", qualified(table),
                  join(schema->field_names() | std::views::transform(identifier), ", ")));
    session_.send(CopyEncoder::kHeader);
    for (; batch && batch->schema()->Equals(*given); batch = rows())
      session_.send(encoder_.encode(*sql::conform(*batch, schema)));
    session_.send(CopyEncoder::kTrailer);
    taken += session_.finish_copy();
  }
  return taken;
}

void PostgresConnection::create_own_table(const std::string& table, std::string_view columns) {
  Connection::create_own_table(table, columns);
  allow_deletes_if_published(*this, table);
}

void PostgresConnection::change_schema(const sql::SchemaChange& change) {
  postgres::change_schema(*this, change);
}

// Not `regclass`, which needs the right to use the schema and looks past the transaction's snapshot.
std::string PostgresConnection::relation_named(const std::string& name) const {
  return formatted(
      "FROM pg_class WHERE relname = {} AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = {})",
      literal(stored_name(name)), literal(schema_));
}

std::vector<Column> PostgresConnection::columns_of(const std::string& table) {
  std::vector<Column> columns;
  for (const ResultRow& row : rows(formatted(
           "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attnum > 0 AND NOT attisdropped "
           "AND attrelid = (SELECT oid {} AND relkind IN ('r', 'p')) ORDER BY attnum",
           relation_named(table)))) {
    columns.push_back({.name = row.at(0).value_or(""), .type = type_named(row.at(1).value_or(""))});
  }
  return columns;
}

// Indexes, sequences and the like take a name too.
bool PostgresConnection::has_view(const std::string& name) {
  return value(formatted("SELECT 1 {} AND (relkind NOT IN ('r', 'p') OR relnatts = 0)", relation_named(name)))
      .has_value();
}

std::vector<ResultRow> PostgresConnection::own_tables() {
  return rows(
      formatted("SELECT relname FROM pg_class WHERE starts_with(relname, {}) AND relkind IN ('r', 'p') "
                "AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = {})",
                literal(kOwnTablePrefix), literal(schema_)));
}

std::string PostgresConnection::contents_of(const std::string& table) {
  return what_the_watch_saw(*this, table);
}

Diagnostics PostgresConnection::caveats() const {
  if (encoder_.mended_values() == 0) return {};
  return {{Severity::warning, "some text held the NUL character, which PostgreSQL cannot store; each became U+FFFD"}};
}

sql::Dialect PostgresConnection::dialect() const {
  return {identifier, literal, "TEXT"};
}

std::string PostgresConnection::stored_name(std::string_view name) const {
  return postgres::stored_name(name);
}

std::string PostgresConnection::qualified(std::string_view table) const {
  return identifier(schema_) + "." + identifier(table);
}

std::string_view PostgresConnection::type_name(FieldType type) const {
  return kTypeNames.at(std::to_underlying(type));
}

void PostgresConnection::try_out() {
  const std::string table = "_millrace_test";
  const Column column{.name = "day", .type = FieldType::date};
  const ColumnChange addition{.column = {.name = "added", .type = FieldType::int64}};
  auto row = arrow::RecordBatch::Make(sql::writable_schema({column}), 1,
                                      {require(arrow::MakeArrayOfNull(arrow::date32(), 1))});
  within([&] {
    begin(Purpose::define, table);
    sql::Ledger(*this).create_if_missing();
    if (const auto name = value(unwritable_table_query(schema_))) {
      session_.fail({.state = "42501", .message = "permission denied for table " + *name});
    }
    change_schema({table, {.columns = {column}, .day_column = column.name}});
    append(table, [&] { return std::exchange(row, nullptr); });
    change_schema({table, {.from = StoredTable::Status::intact, .changes = {addition}}});
    run(formatted("DELETE FROM {0}; DROP TABLE {0}; ROLLBACK", qualified(table)));
  });
}

}  // namespace millrace::postgres
