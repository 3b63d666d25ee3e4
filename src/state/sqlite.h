#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace millrace::state {

using Parameter = std::variant<std::monostate, std::int64_t, std::string>;
using Parameters = std::initializer_list<Parameter>;

// The current row of a query.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] std::string text(int column) const;

 private:
  sqlite3_stmt* statement_;
};

// One connection to a SQLite file, which threads take turns on. Parameters are ?1, ?2 and so on. Failures are thrown as
// Error(storage).
class Database {
 public:
  explicit Database(std::filesystem::path file);

  void execute_script(const std::string& sql);
  // Returns how many rows changed.
  std::int64_t execute(std::string_view sql, Parameters parameters = {});
  void query(std::string_view sql, Parameters parameters, const std::function<void(const Row&)>& visit);
  // The first column of the first row, unless there is none or it is NULL.
  std::optional<std::string> query_text(std::string_view sql, Parameters parameters = {});

  // Holds the write lock for the whole of `work`, and rolls back if it throws. Inside another, it joins that one.
  void transaction(const std::function<void()>& work);
  // Whether the calling thread is inside `transaction`.
  [[nodiscard]] bool in_transaction() const { return transacting_ == std::this_thread::get_id(); }

 private:
  void check(int code) const;
  sqlite3_stmt* prepare(std::string_view sql);

  std::filesystem::path file_;
  std::recursive_mutex mutex_;
  std::atomic<std::thread::id> transacting_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>, std::less<>> statements_;
};

}  // namespace millrace::state
