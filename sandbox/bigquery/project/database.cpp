#include "sandbox/bigquery/project/database.h"

#include <arrow-adbc/adbc.h>
#include <arrow-adbc/adbc_driver_manager.h>

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <span>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/project/refusal.h"

extern "C" AdbcStatusCode duckdb_adbc_init(int version, void* driver, AdbcError* error);

namespace millrace::sandbox::bigquery {
namespace {

constexpr std::array<std::array<const char*, 2>, 5> kSettings{{{"threads", "1"},
                                                               {"autoinstall_known_extensions", "false"},
                                                               {"autoload_known_extensions", "false"},
                                                               {"enable_external_file_cache", "false"},
                                                               {"temp_directory", ""}}};

// By the start of Arrow's format string.
constexpr std::array<std::array<const char*, 2>, 10> kArrowTypes{{{"u", "STRING"},
                                                                  {"z", "BYTES"},
                                                                  {"b", "BOOLEAN"},
                                                                  {"g", "FLOAT"},
                                                                  {"f", "FLOAT"},
                                                                  {"tdD", "DATE"},
                                                                  {"ttu", "TIME"},
                                                                  {"tsu:UTC", "TIMESTAMP"},
                                                                  {"tsu:", "DATETIME"},
                                                                  {"+s", "RECORD"}}};

// An object of Arrow's C interface, released at the end.
template <typename Object>
struct Exported : Object {
  Exported() : Object() {}
  Exported(const Exported&) = delete;
  Exported& operator=(const Exported&) = delete;
  ~Exported() {
    if (this->release != nullptr) this->release(this);
  }
};

Refusal failure(const char* message) {
  const std::string text = message == nullptr ? "the query failed" : message;
  return invalid_query(text.substr(0, text.find('\n')));
}

template <typename... Parameters, typename... Arguments>
void adbc(AdbcStatusCode (*function)(Parameters...), Arguments... arguments) {
  Exported<AdbcError> error;
  if (function(arguments..., &error) != ADBC_STATUS_OK) throw failure(error.message);
}

// To DuckDB a sum of integers is a decimal with no fraction, and the literal 1.5 is one with a short fraction.
std::string type_of_decimal(const std::string& format) {
  const int scale = parse_number<int>(split(format, ',').at(1)).value();
  if (scale == 0) return "INTEGER";
  return scale < 9 ? "FLOAT" : "NUMERIC";
}

std::string type_of(const std::string& format) {
  if (format.starts_with("d:")) return type_of_decimal(format);
  if (format.size() == 1 && std::string_view("ncCsSiIlL").contains(format)) return "INTEGER";
  for (const auto& [prefix, type] : kArrowTypes) {
    if (format.starts_with(prefix)) return type;
  }
  throw not_modelled("a result of this type");
}

Field field_of(const ArrowSchema& column) {
  const bool repeated = std::string_view(column.format) == "+l";
  const ArrowSchema& element = repeated ? *column.children[0] : column;
  Field field{.name = column.name == nullptr ? "" : column.name,
              .type = type_of(element.format),
              .mode = repeated ? "REPEATED" : "NULLABLE"};
  for (const ArrowSchema* member : std::span(element.children, element.n_children)) {
    field.fields.push_back(field_of(*member));
  }
  return field;
}

void append_texts(const ArrowArray& batch, std::vector<std::vector<std::string>>& rows) {
  for (std::int64_t index = 0; index < batch.length; ++index) {
    auto& row = rows.emplace_back();
    for (const ArrowArray* column : std::span(batch.children, batch.n_children)) {
      const auto* offsets = static_cast<const std::int32_t*>(column->buffers[1]) + column->offset + index;
      const auto* letters = static_cast<const char*>(column->buffers[2]);
      row.emplace_back(letters + offsets[0], letters + offsets[1]);
    }
  }
}

std::string doubled(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char letter : text) quoted.append(letter == quote ? 2 : 1, letter);
  return quoted + quote;
}

}  // namespace

class Database::Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() {
    if (!open_) return;
    AdbcConnectionRelease(&connection_, nullptr);
    AdbcDatabaseRelease(&database_, nullptr);
  }

  void run(const std::string& sql, const std::function<void(const ArrowSchema&)>& read_schema,
           const std::function<void(const ArrowArray&)>& read_batch) {
    const std::scoped_lock lock(mutex_);
    if (!open_) open();
    AdbcStatement statement{};
    adbc(AdbcStatementNew, &connection_, &statement);
    const std::shared_ptr<AdbcStatement> owner(&statement, [](auto* made) { AdbcStatementRelease(made, nullptr); });
    adbc(AdbcStatementSetSqlQuery, &statement, sql.c_str());
    Exported<ArrowArrayStream> stream;
    adbc(AdbcStatementExecuteQuery, &statement, &stream, nullptr);
    if (Exported<ArrowSchema> schema; read_schema && stream.get_schema(&stream, &schema) == 0) read_schema(schema);
    while (true) {
      Exported<ArrowArray> batch;
      if (stream.get_next(&stream, &batch) != 0) throw failure(stream.get_last_error(&stream));
      if (batch.release == nullptr) return;
      if (read_batch) read_batch(batch);
    }
  }

  std::atomic<std::int64_t> tables_made;

 private:
  void open() {
    adbc(AdbcDatabaseNew, &database_);
    adbc(AdbcDriverManagerDatabaseSetInitFunc, &database_, duckdb_adbc_init);
    for (const auto& [name, value] : kSettings) adbc(AdbcDatabaseSetOption, &database_, name, value);
    adbc(AdbcDatabaseInit, &database_);
    adbc(AdbcConnectionNew, &connection_);
    adbc(AdbcConnectionInit, &connection_, &database_);
    open_ = true;
    run("SET TimeZone = 'UTC'", {}, {});
    run("SET default_null_order = 'NULLS_FIRST_ON_ASC_LAST_ON_DESC'", {}, {});
  }

  std::recursive_mutex mutex_;
  bool open_ = false;
  AdbcDatabase database_{};
  AdbcConnection connection_{};
};

Database::Database() : connection_(std::make_unique<Connection>()) {}

Database::~Database() = default;

void Database::execute(const std::string& sql) {
  connection_->run(sql, {}, {});
}

Schema Database::describe(const std::string& query) {
  Schema schema;
  connection_->run(formatted("SELECT * FROM ({}) LIMIT 0", query),
                   [&](const ArrowSchema& row) { schema = field_of(row).fields; }, {});
  int anonymous = 0;
  for (Field& field : schema) {
    if (!is_column_name(field.name) || field.name == "NULL") field.name = formatted("f{}_", anonymous++);
  }
  return schema;
}

std::vector<std::vector<std::string>> Database::texts(const std::string& query) {
  std::vector<std::vector<std::string>> rows;
  connection_->run(formatted("SELECT coalesce(CAST(COLUMNS(*) AS VARCHAR), '') FROM ({})", query), {},
                   [&](const ArrowArray& batch) { append_texts(batch, rows); });
  return rows;
}

std::shared_ptr<const std::string> materialise(const std::shared_ptr<Database>& database, const std::string& query) {
  const auto name = formatted("\"rows {}\"", ++database->connection_->tables_made);
  database->execute(formatted("CREATE TABLE {} AS {}", name, query));
  return {new std::string(name), [database](const std::string* held) {
            const std::unique_ptr<const std::string> owned(held);
            database->execute("DROP TABLE " + *owned);
          }};
}

std::string duckdb_name(std::string_view name) {
  return doubled(name, '"');
}

std::string duckdb_text(std::string_view text) {
  const auto zero = text.find('\0');
  if (zero == std::string_view::npos) return doubled(text, '\'');
  return formatted("({} || chr(0) || {})", duckdb_text(text.substr(0, zero)), duckdb_text(text.substr(zero + 1)));
}

}  // namespace millrace::sandbox::bigquery
