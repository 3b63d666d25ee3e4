#include "destinations/duckdb/duckdb_connection.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/byte_size.h>

#include <algorithm>

#include "base/clock.h"
#include "base/format.h"
#include "destinations/duckdb/result_text.h"
#include "destinations/sql/batches.h"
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
// Left to itself, DuckDB keeps every block that it has written in memory. Each column needs a few open at once.
constexpr std::size_t kLoadMegabytes = 32;
constexpr std::size_t kLoadMegabytesPerColumn = 1;

std::optional<FieldType> type_named(std::string_view name) {
  const auto* found = std::ranges::find(kTypeNames, name);
  if (found == kTypeNames.end()) return std::nullopt;
  return static_cast<FieldType>(found - kTypeNames.begin());
}

std::shared_ptr<arrow::RecordBatch> in_table_order(const arrow::RecordBatch& batch,
                                                   const std::vector<Column>& columns) {
  sql::require_a_column_for_each(batch, *sql::writable_schema(columns));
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
  DuckDbConnection(std::unique_ptr<Attachment> attachment, std::string schema, Access access, std::stop_token stop)
      : attachment_(std::move(attachment)),
        driver_(attachment_->driver()),
        schema_(std::move(schema)),
        stop_(std::move(stop)) {
    if (schema_ == "main") return;
    // A bare schema name is ambiguous when the file is named after it.
    const std::string full_name = attachment_->catalogue() + "." + identifier(schema_);
    if (access == Access::write) driver_.execute("CREATE SCHEMA IF NOT EXISTS " + full_name);
    if (value("SELECT 1 FROM duckdb_schemas() WHERE " + in_our_schema())) driver_.execute("USE " + full_name);
  }

  void confine() override { attachment_->confine(); }

  void query(const std::string& sql, ResultSink& sink) override {
    const auto read = [&](arrow::RecordBatchReader& reader) { read_as_text(reader, sink); };
    if (!attachment_->is_sealed()) return driver_.query(sql, read);
    require_one_statement(sql);
    const auto watch = driver_.interrupt_on(stop_);
    driver_.query(sql, read);
    // An interrupted result just ends.
    throw_if_stopped(stop_);
  }

  void execute(const std::string& sql) override { driver_.execute(sql); }

  // The table is counted, as an ingest can fail without saying so.
  std::int64_t append(const std::string& table, const BatchSource& rows) override {
    const std::int64_t before = count_rows(table);
    const auto columns = columns_of(table);
    bool limited = false;
    arrow::RecordBatchVector group;
    std::int64_t group_bytes = 0;
    const auto ingest_group = [&] {
      if (!group.empty()) driver_.ingest(schema_, table, require(arrow::RecordBatchReader::Make(std::move(group))));
      group = {};
      group_bytes = 0;
    };
    while (const auto given = rows()) {
      auto batch = in_table_order(*given, columns);
      if (group_bytes >= kBytesPerIngest && !std::exchange(limited, true)) limit_memory(columns.size());
      if (group_bytes >= kBytesPerIngest || (!group.empty() && !batch->schema()->Equals(group.front()->schema()))) {
        ingest_group();
      }
      group_bytes += arrow::util::TotalBufferSize(*batch);
      group.push_back(std::move(batch));
    }
    ingest_group();
    if (limited) execute("RESET memory_limit");
    return count_rows(table) - before;
  }

  std::vector<Column> columns_of(const std::string& table) override {
    if (!value(formatted("SELECT 1 FROM duckdb_tables() WHERE {} AND lower(table_name) = {}", in_our_schema(),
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
    return value(formatted("SELECT 1 FROM duckdb_views() WHERE {} AND lower(view_name) = {}", in_our_schema(),
                           literal(name)))
        .has_value();
  }

  std::vector<ResultRow> own_tables() override {
    return rows(formatted("SELECT table_name FROM duckdb_tables() WHERE {} AND starts_with(table_name, {})",
                          in_our_schema(), literal(kOwnTablePrefix)));
  }

  [[nodiscard]] std::string_view type_name(FieldType type) const override {
    return kTypeNames.at(std::to_underlying(type));
  }

  [[nodiscard]] std::string_view column_options(const Column& column) const override {
    // Looking for patterns in hashes would take a fifth of a load.
    return column.name == kRowIdColumn ? " USING COMPRESSION uncompressed" : "";
  }

 private:
  std::int64_t count_rows(const std::string& table) {
    return parse_number<std::int64_t>(value("SELECT count(*) FROM " + identifier(table)).value_or("")).value_or(0);
  }

  // A first statement could make DuckDB print the second, and its profile, among the server's logs.
  void require_one_statement(std::string_view sql) {
    if (!sql.substr(0, sql.find_last_not_of("; \t\r\n") + 1).contains(';')) return;
    bool is_one = false;
    driver_.query(formatted("SELECT 1 WHERE json_array_length(json_serialize_sql({}), 'statements') = 1", literal(sql)),
                  [&](arrow::RecordBatchReader& reader) { is_one = require(reader.Next()) != nullptr; });
    if (!is_one) throw Error(ErrorKind::definition, "the SQL is not one query", "send one statement at a time");
  }

  // On top of what is in use, since what the transaction has deleted cannot leave memory.
  void limit_memory(std::size_t columns) {
    const auto in_use = value("SELECT sum(memory_usage_bytes) // 1000000 FROM duckdb_memory()");
    execute(formatted("SET memory_limit = '{}MB'", parse_number<std::size_t>(in_use.value_or("")).value_or(0) +
                                                       kLoadMegabytes + (kLoadMegabytesPerColumn * columns)));
  }

  [[nodiscard]] std::string in_our_schema() const {
    return formatted("database_name = current_database() AND lower(schema_name) = lower({})", literal(schema_));
  }

  std::unique_ptr<Attachment> attachment_;
  Driver& driver_;
  std::string schema_;
  std::stop_token stop_;
};

}  // namespace

std::unique_ptr<sql::Connection> connect(const std::shared_ptr<Instances>& instances, const std::filesystem::path& file,
                                         const std::string& schema, Access access, const std::stop_token& stop) {
  return std::make_unique<DuckDbConnection>(std::make_unique<Attachment>(instances, file, access), schema, access,
                                            stop);
}

}  // namespace millrace::duckdb
