#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/destination.h"

namespace arrow {
class RecordBatch;
namespace io {
class OutputStream;
class RandomAccessFile;
}  // namespace io
}  // namespace arrow

namespace millrace::bigquery {

// The rows of one load, in a file that has no name and so outlives no crash.
class ParquetFile {
 public:
  // With no folder it is kept in memory. `day_column` may be empty.
  ParquetFile(const std::optional<std::filesystem::path>& folder, std::vector<Column> columns,
              const std::string& day_column, const BatchSource& rows);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] const std::set<std::string, std::less<>>& accounts() const { return accounts_; }
  [[nodiscard]] const DaySet& days() const { return days_; }
  [[nodiscard]] Instant synced_at() const { return synced_at_; }

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::string read(std::int64_t offset, std::int64_t length) const;

 private:
  void write(const std::shared_ptr<arrow::io::OutputStream>& output, const std::string& day_column,
             const BatchSource& rows);
  void take_note_of(const arrow::RecordBatch& batch, const std::string& day_column);

  std::vector<Column> columns_;
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::int64_t size_ = 0;
  std::int64_t rows_ = 0;
  std::set<std::string, std::less<>> accounts_;
  DaySet days_;
  Instant synced_at_;
};

}  // namespace millrace::bigquery
