#include "destinations/duckdb/result_text.h"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>

#include "model/arrow_status.h"
#include "model/value.h"

namespace millrace::duckdb {
namespace {

ResultColumn::Kind kind_of(arrow::Type::type type) {
  if (arrow::is_numeric(type) || arrow::is_decimal(type)) return ResultColumn::Kind::number;
  return type == arrow::Type::BOOL ? ResultColumn::Kind::boolean : ResultColumn::Kind::text;
}

std::string decimal_text(const arrow::Decimal128Array& array, std::int64_t row) {
  const auto scale = static_cast<std::size_t>(static_cast<const arrow::DecimalType&>(*array.type()).scale());
  const arrow::Decimal128 value(array.GetValue(row));
  std::string digits = arrow::Decimal128(arrow::Decimal128::Abs(value)).ToIntegerString();
  if (digits.size() <= scale) digits.insert(0, scale + 1 - digits.size(), '0');
  digits.insert(digits.size() - scale, ".");
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return value.IsNegative() ? "-" + digits : digits;
}

std::string text_at(const arrow::Array& array, std::int64_t row);

std::string member_text(const arrow::Array& array, std::int64_t row) {
  return array.IsNull(row) ? "NULL" : text_at(array, row);
}

std::string list_text(const arrow::Array& items) {
  std::vector<std::string> texts;
  for (std::int64_t item = 0; item < items.length(); ++item) texts.push_back(member_text(items, item));
  return "[" + join(texts, ", ") + "]";
}

std::string struct_text(const arrow::StructArray& array, std::int64_t row) {
  std::vector<std::string> texts;
  for (int member = 0; member < array.num_fields(); ++member) {
    texts.push_back(array.type()->field(member)->name() + ": " + member_text(*array.field(member), row));
  }
  return "{" + join(texts, ", ") + "}";
}

// DuckDB writes infinity as the largest number, and the calendar would wrap around.
template <typename Time>
std::string time_text(Time time) {
  constexpr std::chrono::year kLastYear(32'000);
  const Day day = std::chrono::floor<Days>(time);
  if (day > Day(kLastYear / 1 / 1)) return "infinity";
  return day < Day(-kLastYear / 1 / 1) ? "-infinity" : text_of(time);
}

std::string text_at(const arrow::Array& array, std::int64_t row) {
  switch (array.type_id()) {
    case arrow::Type::STRING: return static_cast<const arrow::StringArray&>(array).GetString(row);
    case arrow::Type::INT64: return text_of(static_cast<const arrow::Int64Array&>(array).Value(row));
    case arrow::Type::DOUBLE: return text_of(static_cast<const arrow::DoubleArray&>(array).Value(row));
    case arrow::Type::DATE32: return time_text(Day(Days(static_cast<const arrow::Date32Array&>(array).Value(row))));
    case arrow::Type::DECIMAL128: return decimal_text(static_cast<const arrow::Decimal128Array&>(array), row);
    case arrow::Type::TIMESTAMP:
      if (static_cast<const arrow::TimestampType&>(*array.type()).unit() != arrow::TimeUnit::MICRO) break;
      return time_text(Instant(Duration(static_cast<const arrow::TimestampArray&>(array).Value(row))));
    case arrow::Type::LIST:
    case arrow::Type::MAP: return list_text(*static_cast<const arrow::ListArray&>(array).value_slice(row));
    case arrow::Type::STRUCT: return struct_text(static_cast<const arrow::StructArray&>(array), row);
    case arrow::Type::DICTIONARY: {
      const auto& encoded = static_cast<const arrow::DictionaryArray&>(array);
      return text_at(*encoded.dictionary(), encoded.GetValueIndex(row));
    }
    default: break;
  }
  return require(array.GetScalar(row))->ToString();
}

}  // namespace

void read_as_text(arrow::RecordBatchReader& reader, ResultSink& sink) {
  std::vector<ResultColumn> columns;
  const auto schema = reader.schema();
  for (const auto& field : schema->fields()) columns.push_back({field->name(), kind_of(field->type()->id())});
  sink.begin(columns);

  ResultRow cells(columns.size());
  while (const auto batch = require(reader.Next())) {
    const auto& arrays = batch->columns();
    for (std::int64_t row = 0; row < batch->num_rows(); ++row) {
      for (std::size_t column = 0; column < cells.size(); ++column) {
        cells[column] = arrays[column]->IsNull(row) ? std::nullopt : std::optional(text_at(*arrays[column], row));
      }
      sink.add_row(cells);
    }
  }
}

}  // namespace millrace::duckdb
