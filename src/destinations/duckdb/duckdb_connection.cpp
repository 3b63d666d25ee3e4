#include "destinations/duckdb/duckdb_connection.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/byte_size.h>

#include <algorithm>
#include <format>
#include <mutex>
#include <set>

#include "destinations/duckdb/adbc.h"
#include "destinations/duckdb/result_text.h"
#include "model/arrow_status.h"
#include "model/naming.h"

namespace millrace::duckdb {
namespace {

using sql::identifier;
using sql::literal;

// In the order of FieldType, as DuckDB prints them.
constexpr std::array kTypeNames{"VARCHAR", "BIGINT", "DOUBLE", "DECIMAL(38,9)", "DATE", "TIMESTAMP", "BOOLEAN"};

// DuckDB copies all that one ingest is given before it writes any of it.
constexpr std::int64_t kBytesPerIngest = 4 << 20;

std::optional<FieldType> type_named(std::string_view name) {
  const auto* found = std::ranges::find(kTypeNames, name);
  if (found == kTypeNames.end()) return std::nullopt;
  return static_cast<FieldType>(found - kTypeNames.begin());
}

// A file lock belongs to the whole process, so DuckDB's own does not keep our threads apart.
class OpenFile {
 public:
  explicit OpenFile(std::filesystem::path file) : file_(std::move(file)) {
    const std::scoped_lock lock(registry().mutex);
    if (!file_.empty() && !registry().files.insert(file_).second) {
      throw Error(ErrorKind::conflict, std::format("{} is open elsewhere in this process", file_.string()));
    }
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    const std::scoped_lock lock(registry().mutex);
    registry().files.erase(file_);
  }

 private:
  struct Registry {
    std::mutex mutex;
    std::set<std::filesystem::path> files;
  };

  static Registry& registry() {
    static Registry instance;
    return instance;
  }

  std::filesystem::path file_;
};

std::map<std::string, std::string> options_for(const std::filesystem::path& file, Access access) {
  std::map<std::string, std::string> options{
      {"path", file.empty() ? ":memory:" : file.string()},
      {"autoinstall_known_extensions", "false"},
      {"autoload_known_extensions", "false"},
  };
  if (access == Access::write) {
    // The oldest format with one-pass compression of text. It applies to new files only.
    options["storage_compatibility_version"] = "v1.3.0";
    options["write_buffer_row_group_count"] = "1";
  } else if (!file.empty()) {
    options["access_mode"] = "READ_ONLY";
  }
  return options;
}

std::shared_ptr<arrow::RecordBatch> in_table_order(const arrow::RecordBatch& batch,
                                                   const std::vector<Column>& columns) {
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  for (const Column& column : columns) {
    auto array = batch.GetColumnByName(column.name);
    if (!array) array = std::make_shared<arrow::NullArray>(batch.num_rows());
    fields.push_back(arrow::field(column.name, array->type()));
    arrays.push_back(std::move(array));
  }
  return arrow::RecordBatch::Make(arrow::schema(std::move(fields)), batch.num_rows(), std::move(arrays));
}

class DuckDbConnection final : public sql::Connection {
 public:
  DuckDbConnection(const std::filesystem::path& file, std::string schema, Access access)
      : open_file_(file), driver_(options_for(file, access)), schema_(std::move(schema)) {
    run("SET enable_external_access = false");
    if (schema_ == "main") return;
    // A bare schema name is ambiguous when the file is named after it.
    const std::string full_name =
        identifier(value("SELECT current_database()").value_or("")) + "." + identifier(schema_);
    if (access == Access::write) run("CREATE SCHEMA IF NOT EXISTS " + full_name);
    if (value("SELECT 1 FROM duckdb_schemas() WHERE " + in_our_schema())) run("USE " + full_name);
  }

  void query(const std::string& sql, ResultSink& sink) override {
    driver_.query(sql, [&](arrow::RecordBatchReader& reader) { read_as_text(reader, sink); });
  }

  void execute(const std::string& sql) override { run(sql); }

  std::int64_t append(const std::string& table, const BatchSource& rows) override {
    const auto columns = columns_of(table);
    arrow::RecordBatchVector group;
    std::int64_t group_bytes = 0;
    const auto ingest_group = [&] {
      if (!group.empty()) driver_.ingest(schema_, table, require(arrow::RecordBatchReader::Make(std::move(group))));
      group = {};
      group_bytes = 0;
    };
    std::int64_t count = 0;
    while (const auto given = rows()) {
      auto batch = in_table_order(*given, columns);
      if (group_bytes >= kBytesPerIngest || (!group.empty() && !batch->schema()->Equals(group.front()->schema()))) {
        ingest_group();
      }
      count += batch->num_rows();
      group_bytes += arrow::util::TotalBufferSize(*batch);
      group.push_back(std::move(batch));
    }
    ingest_group();
    return count;
  }

  std::vector<Column> columns_of(const std::string& table) override {
    if (!value(std::format("SELECT 1 FROM duckdb_tables() WHERE {} AND lower(table_name) = {}", in_our_schema(),
                           literal(table)))) {
      return {};
    }
    std::vector<Column> columns;
    for (const ResultRow& row : rows("DESCRIBE " + identifier(table))) {
      // DuckDB ignores letter case in names, even quoted ones.
      columns.push_back({.name = to_lower(row.at(0).value_or("")), .type = type_named(row.at(1).value_or(""))});
    }
    return columns;
  }

  bool has_view(const std::string& name) override {
    return value(std::format("SELECT 1 FROM duckdb_views() WHERE {} AND lower(view_name) = {}", in_our_schema(),
                             literal(name)))
        .has_value();
  }

  [[nodiscard]] std::string_view type_name(FieldType type) const override {
    return kTypeNames.at(std::to_underlying(type));
  }

  [[nodiscard]] std::string_view column_options(const Column& column) const override {
    // Looking for patterns in hashes would take a fifth of a load.
    return column.name == kRowIdColumn ? " USING COMPRESSION uncompressed" : "";
  }

 private:
  void run(const std::string& sql) {
    driver_.query(sql, [](arrow::RecordBatchReader& reader) { require(reader.ToRecordBatches()); });
  }

  [[nodiscard]] std::string in_our_schema() const {
    return std::format("database_name = current_database() AND lower(schema_name) = lower({})", literal(schema_));
  }

  OpenFile open_file_;
  Driver driver_;
  std::string schema_;
};

}  // namespace

std::unique_ptr<sql::Connection> connect(const std::filesystem::path& file, const std::string& schema, Access access) {
  try {
    return std::make_unique<DuckDbConnection>(file, schema, access);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::storage) throw;
    const std::string_view message = error.what();
    if (const auto holder = message.find("Conflicting lock is held"); holder != std::string_view::npos) {
      const auto start = holder + std::string_view("Conflicting lock is ").size();
      throw Error(ErrorKind::conflict,
                  std::format("{} is {}", file.string(), message.substr(start, message.find(". ", start) - start)),
                  "close the file in that program and try again; what was fetched is kept");
    }
    throw Error(ErrorKind::storage, std::format("cannot open {}: {}", file.string(), message),
                "check that `path` names a DuckDB file that you may use, or a new file in a folder that you may write");
  }
}

}  // namespace millrace::duckdb
