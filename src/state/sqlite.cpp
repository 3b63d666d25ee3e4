#include "state/sqlite.h"

#include <sqlite3.h>

#include "base/error.h"
#include "base/format.h"

namespace millrace::state {
namespace {

constexpr int kBusyTimeoutMilliseconds = 60'000;

std::string fix_for(int code) {
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    return "restore it from a backup, or delete it: the next sync then fetches each table's history again";
  }
  return "check that the disk has room and that you may write to the workspace";
}

}  // namespace

bool Row::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Row::integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::string Row::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {bytes, bytes + sqlite3_column_bytes(statement_, column)};
}

Database::Database(std::filesystem::path file) : file_(std::move(file)), connection_(nullptr, sqlite3_close) {
  const int code = sqlite3_open_v2(file_.c_str(), std::out_ptr(connection_),
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  check(code);
  sqlite3_busy_timeout(connection_.get(), kBusyTimeoutMilliseconds);
  // A server keeps several connections for good, and the kernel caches the file anyway.
  execute_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -512");
}

void Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  throw Error(ErrorKind::storage,
              formatted("cannot use the state in {}: {}", file_.string(), sqlite3_errmsg(connection_.get())),
              fix_for(code));
}

sqlite3_stmt* Database::prepare(std::string_view sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second.get();
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
  statements_.try_emplace(std::string(sql), statement, sqlite3_finalize);
  return statement;
}

void Database::execute_script(const std::string& sql) {
  const std::scoped_lock lock(mutex_);
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::query(std::string_view sql, Parameters parameters, const std::function<void(const Row&)>& visit) {
  const std::scoped_lock lock(mutex_);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepare(sql), sqlite3_reset);
  int index = 0;
  for (const Parameter& parameter : parameters) {
    ++index;
    if (const auto* text = std::get_if<std::string>(&parameter)) {
      check(sqlite3_bind_text64(statement.get(), index, text->data(), text->size(), SQLITE_STATIC, SQLITE_UTF8));
    } else if (const auto* number = std::get_if<std::int64_t>(&parameter)) {
      check(sqlite3_bind_int64(statement.get(), index, *number));
    } else {
      check(sqlite3_bind_null(statement.get(), index));
    }
  }
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement.get())) == SQLITE_ROW) visit(Row(statement.get()));
  check(code);
}

std::int64_t Database::execute(std::string_view sql, Parameters parameters) {
  const std::scoped_lock lock(mutex_);
  query(sql, parameters, [](const Row&) {});
  return sqlite3_changes64(connection_.get());
}

std::optional<std::string> Database::query_text(std::string_view sql, Parameters parameters) {
  std::optional<std::string> text;
  query(sql, parameters, [&](const Row& row) {
    if (!text && !row.is_null(0)) text = row.text(0);
  });
  return text;
}

void Database::transaction(const std::function<void()>& work) {
  if (in_transaction()) return work();
  const std::scoped_lock lock(mutex_);
  execute("BEGIN IMMEDIATE");
  transacting_ = std::this_thread::get_id();
  try {
    work();
    execute("COMMIT");
    transacting_ = std::thread::id();
  } catch (...) {
    transacting_ = std::thread::id();
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

}  // namespace millrace::state
