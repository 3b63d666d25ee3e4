#pragma once

#include <arrow/type_fwd.h>

#include "base/decimal.h"
#include "model/field.h"

// For the layers that link Arrow.
namespace millrace {

inline std::shared_ptr<arrow::DataType> arrow_type(FieldType type) {
  switch (type) {
    case FieldType::int64: return arrow::int64();
    case FieldType::float64: return arrow::float64();
    case FieldType::numeric: return arrow::decimal128(Decimal::kPrecision, Decimal::kScale);
    case FieldType::date: return arrow::date32();
    case FieldType::timestamp: return arrow::timestamp(arrow::TimeUnit::MICRO);
    case FieldType::boolean: return arrow::boolean();
    case FieldType::string: break;
  }
  return arrow::utf8();
}

}  // namespace millrace
