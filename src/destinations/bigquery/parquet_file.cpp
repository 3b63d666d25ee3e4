#include "destinations/bigquery/parquet_file.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/writer.h>

#include "base/hashing.h"
#include "destinations/sql/batches.h"
#include "model/arrow_status.h"
#include "model/naming.h"

namespace millrace::bigquery {
namespace {

// A row group stays in memory until it is whole. This gives the 16 MiB or so that BigQuery loads best.
constexpr std::int64_t kCellsPerRowGroup = 5'000'000;

// BigQuery takes a time as a TIMESTAMP only if it is marked as UTC.
std::shared_ptr<arrow::Schema> schema_of(const std::vector<Column>& columns) {
  arrow::FieldVector fields = sql::writable_schema(columns)->fields();
  for (auto& field : fields) {
    if (field->type()->id() == arrow::Type::TIMESTAMP)
      field = field->WithType(arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"));
  }
  return arrow::schema(std::move(fields));
}

std::shared_ptr<parquet::WriterProperties> properties_for(int columns) {
  return parquet::WriterProperties::Builder()
      .memory_pool(arrow::system_memory_pool())
      ->compression(arrow::Compression::ZSTD)
      ->max_row_group_length(kCellsPerRowGroup / columns)
      ->disable_statistics()
      ->disable_dictionary(std::string(kRowIdColumn))
      ->build();
}

}  // namespace

ParquetFile::ParquetFile(const std::optional<std::filesystem::path>& folder, std::vector<Column> columns,
                         const std::string& day_column, const BatchSource& rows)
    : columns_(std::move(columns)) {
  if (!folder) {
    const auto output = require(arrow::io::BufferOutputStream::Create(0, arrow::system_memory_pool()));
    write(output, day_column, rows);
    file_ = std::make_shared<arrow::io::BufferReader>(require(output->Finish()));
    return;
  }
  const std::filesystem::path path = *folder / (".load-" + random_uuid());
  const auto output = require(arrow::io::FileOutputStream::Open(path));
  file_ = require(arrow::io::ReadableFile::Open(path, arrow::system_memory_pool()));
  std::filesystem::remove(path);
  write(output, day_column, rows);
  require(output->Close());
}

void ParquetFile::write(const std::shared_ptr<arrow::io::OutputStream>& output, const std::string& day_column,
                        const BatchSource& rows) {
  const auto schema = schema_of(columns_);
  const auto writer = require(parquet::arrow::FileWriter::Open(*schema, arrow::system_memory_pool(), output,
                                                               properties_for(schema->num_fields())));
  while (const auto given = rows()) {
    const auto batch = sql::conform(*given, schema);
    take_note_of(*batch, day_column);
    require(writer->WriteRecordBatch(*batch));
  }
  require(writer->Close());
  size_ = require(output->Tell());
}

void ParquetFile::take_note_of(const arrow::RecordBatch& batch, const std::string& day_column) {
  rows_ += batch.num_rows();
  const auto accounts =
      std::static_pointer_cast<arrow::StringArray>(batch.GetColumnByName(std::string(kAccountIdColumn)));
  for (std::optional<std::string_view> previous; const auto account : *accounts) {
    if (account && account != std::exchange(previous, account)) accounts_.emplace(*account);
  }
  const auto times =
      std::dynamic_pointer_cast<arrow::TimestampArray>(batch.GetColumnByName(std::string(kSyncedAtColumn)));
  if (times && times->length() > 0) synced_at_ = Instant(Duration(times->Value(0)));
  const auto days = std::dynamic_pointer_cast<arrow::Date32Array>(batch.GetColumnByName(day_column));
  if (!days) return;
  for (std::optional<std::int32_t> previous; const auto day : *days) {
    if (day && day != std::exchange(previous, day)) days_.add({Day(Days(*day)), Day(Days(*day))});
  }
}

std::string ParquetFile::read(std::int64_t offset, std::int64_t length) const {
  std::string bytes(static_cast<std::size_t>(length), '\0');
  require(file_->ReadAt(offset, length, false, bytes.data()));
  return bytes;
}

}  // namespace millrace::bigquery
