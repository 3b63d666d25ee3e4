#pragma once

#include <string>
#include <string_view>

#include "sandbox/bigquery/project/database.h"

namespace millrace::sandbox::bigquery {

// Uploaded bytes as a file in memory that DuckDB can read.
class ParquetFile {
 public:
  explicit ParquetFile(std::string_view bytes);
  ParquetFile(const ParquetFile&) = delete;
  ParquetFile& operator=(const ParquetFile&) = delete;
  ~ParquetFile();

  // As BigQuery converts Parquet's types. Throws Refusal for a file that it would not load.
  [[nodiscard]] Schema schema(Database& database) const;
  // Its rows in DuckDB's FROM.
  [[nodiscard]] std::string from() const;

 private:
  [[nodiscard]] std::string path() const;

  int descriptor_;
};

}  // namespace millrace::sandbox::bigquery
