#include "engine/batch_builder.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/builder_time.h>
#include <arrow/record_batch.h>
#include <arrow/util/decimal.h>

#include <algorithm>

#include "model/arrow_status.h"
#include "model/arrow_type.h"
#include "model/naming.h"

namespace millrace::engine {
namespace {

// Long texts and wide tables end a batch early, so that memory does not depend on either.
constexpr std::size_t kMostTextBytes = 1U << 19U;
constexpr std::int64_t kMostCells = 1 << 16;
constexpr std::int64_t kTextBytesReserved = 1 << 13;

// Adds a value to a builder of its type that has room for one more. Returns the bytes of text added.
struct Appender {
  arrow::ArrayBuilder& builder;

  template <typename Builder>
  [[nodiscard]] std::size_t add(auto value) const {
    static_cast<Builder&>(builder).UnsafeAppend(value);
    return 0;
  }

  std::size_t operator()(std::monostate /*null*/) const {
    require(builder.AppendNull());
    return 0;
  }
  std::size_t operator()(std::string_view text) const {
    auto& strings = static_cast<arrow::StringBuilder&>(builder);
    if (strings.value_data_length() + std::ssize(text) > strings.value_data_capacity()) {
      require(strings.ReserveData(std::max(std::ssize(text), kTextBytesReserved)));
    }
    return add<arrow::StringBuilder>(text) + text.size();
  }
  std::size_t operator()(std::int64_t number) const { return add<arrow::Int64Builder>(number); }
  std::size_t operator()(double number) const { return add<arrow::DoubleBuilder>(number); }
  std::size_t operator()(bool flag) const { return add<arrow::BooleanBuilder>(flag); }
  std::size_t operator()(Day day) const {
    return add<arrow::Date32Builder>(static_cast<std::int32_t>(day.time_since_epoch().count()));
  }
  std::size_t operator()(Instant instant) const {
    return add<arrow::TimestampBuilder>(instant.time_since_epoch().count());
  }
  std::size_t operator()(Decimal amount) const {
    return add<arrow::Decimal128Builder>(arrow::Decimal128(static_cast<std::int64_t>(amount.billionths >> 64),
                                                           static_cast<std::uint64_t>(amount.billionths)));
  }
};

std::unique_ptr<arrow::ArrayBuilder> make_builder(FieldType type) {
  // Arrow's default pool keeps what each thread has freed, and a sync has many threads.
  return require(arrow::MakeBuilder(arrow_type(type), arrow::system_memory_pool()));
}

}  // namespace

BatchBuilder::BatchBuilder(const std::vector<Field>& fields)
    : row_limit_(std::clamp<std::int64_t>(kMostCells / (std::ssize(fields) + 1), 1, kMostRows)) {
  arrow::FieldVector columns{arrow::field(std::string(kRowIdColumn), arrow::utf8())};
  builders_.push_back(make_builder(FieldType::string));
  for (const Field& field : fields) {
    columns.push_back(arrow::field(field.id, arrow_type(field.type)));
    builders_.push_back(make_builder(field.type));
  }
  schema_ = arrow::schema(std::move(columns));
}

BatchBuilder::~BatchBuilder() = default;

void BatchBuilder::append(std::string_view row_id, std::span<const Value> values) {
  if (rows_ == 0) {
    for (const auto& builder : builders_) require(builder->Reserve(row_limit_));
  }
  text_bytes_ += Appender{*builders_.front()}(row_id);
  for (std::size_t index = 0; index < values.size(); ++index) {
    text_bytes_ += std::visit(Appender{*builders_[index + 1]}, values[index]);
  }
  ++rows_;
}

bool BatchBuilder::full() const {
  return rows_ >= row_limit_ || text_bytes_ >= kMostTextBytes;
}

std::shared_ptr<arrow::RecordBatch> BatchBuilder::finish() {
  arrow::ArrayVector arrays;
  for (const auto& builder : builders_) arrays.push_back(require(builder->Finish()));
  text_bytes_ = 0;
  return arrow::RecordBatch::Make(schema_, std::exchange(rows_, 0), std::move(arrays));
}

std::shared_ptr<arrow::Array> repeat(const Value& value, FieldType type, std::int64_t count) {
  const auto builder = make_builder(type);
  require(builder->Reserve(count));
  for (std::int64_t row = 0; row < count; ++row) std::visit(Appender{*builder}, value);
  return require(builder->Finish());
}

}  // namespace millrace::engine
