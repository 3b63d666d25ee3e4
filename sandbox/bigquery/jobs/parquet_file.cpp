#include "sandbox/bigquery/jobs/parquet_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/project/refusal.h"

namespace millrace::sandbox::bigquery {
namespace {

struct Column {
  std::string name, physical, repetition, converted;
  int precision, scale;
};

std::string type_of(const Column& column) {
  if (column.physical.empty() || column.repetition == "REPEATED") throw not_modelled("nested Parquet columns");
  if (column.converted == "JSON") throw invalid("Unsupported field type: JSON");
  if (column.converted == "DECIMAL") {
    if (column.scale <= 9 && column.precision - column.scale <= 29) return "NUMERIC";
    throw invalid(formatted("The decimals of column {} do not fit in NUMERIC", column.name));
  }
  if (column.converted == "UTF8") return "STRING";
  if (column.converted == "DATE" || column.physical == "BOOLEAN")
    return column.converted == "DATE" ? "DATE" : "BOOLEAN";
  // Nanoseconds have no converted type, and so stay an integer.
  if (column.converted.starts_with("TIMESTAMP_") || column.physical == "INT96") return "TIMESTAMP";
  if (column.converted.starts_with("TIME_")) return "TIME";
  if (column.physical.starts_with("INT")) return "INTEGER";
  return column.physical.ends_with("BYTE_ARRAY") ? "BYTES" : "FLOAT";
}

}  // namespace

ParquetFile::ParquetFile(std::string_view bytes) : descriptor_(memfd_create("upload", MFD_CLOEXEC)) {
  if (std::cmp_not_equal(write(descriptor_, bytes.begin(), bytes.size()), bytes.size())) {
    const int cause = errno;
    close(descriptor_);
    throw std::system_error(cause, std::generic_category(), "cannot keep an upload in memory");
  }
}

ParquetFile::~ParquetFile() {
  close(descriptor_);
}

Schema ParquetFile::schema(Database& database) const {
  std::vector<std::vector<std::string>> rows;
  try {
    rows = database.texts(formatted(
        "SELECT name, type, repetition_type, converted_type, precision, scale FROM parquet_schema('{}') OFFSET 1",
        path()));
  } catch (const Refusal&) {
    throw invalid("Error while reading data, error message: Input file is not in Parquet format.");
  }
  Schema schema;
  for (const auto& row : rows) {
    const Column column{
        row[0], row[1], row[2], row[3], parse_number<int>(row[4]).value_or(0), parse_number<int>(row[5]).value_or(0)};
    schema.push_back({column.name, type_of(column), column.repetition == "REQUIRED" ? "REQUIRED" : "NULLABLE"});
  }
  check_schema(schema);
  return schema;
}

std::string ParquetFile::from() const {
  return formatted("read_parquet('{}')", path());
}

std::string ParquetFile::path() const {
  return formatted("/proc/self/fd/{}", descriptor_);
}

}  // namespace millrace::sandbox::bigquery
