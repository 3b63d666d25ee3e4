#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/value.h"

namespace arrow {
class Array;
class ArrayBuilder;
class RecordBatch;
class Schema;
}  // namespace arrow

namespace millrace::engine {

// Gathers rows into Arrow batches of bounded size: the row id, then one column per field, named by its id.
class BatchBuilder {
 public:
  static constexpr std::int64_t kMostRows = 2048;

  explicit BatchBuilder(const std::vector<Field>& fields);
  ~BatchBuilder();

  // Only while the batch is not full.
  void append(std::string_view row_id, std::span<const Value> values);
  [[nodiscard]] bool empty() const { return rows_ == 0; }
  [[nodiscard]] bool full() const;
  // Starts the next batch.
  std::shared_ptr<arrow::RecordBatch> finish();

  [[nodiscard]] const arrow::Schema& schema() const { return *schema_; }

 private:
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::unique_ptr<arrow::ArrayBuilder>> builders_;
  std::int64_t row_limit_;
  std::int64_t rows_ = 0;
  std::size_t text_bytes_ = 0;
};

std::shared_ptr<arrow::Array> repeat(const Value& value, FieldType type, std::int64_t count);

}  // namespace millrace::engine
