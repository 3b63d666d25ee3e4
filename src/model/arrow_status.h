#pragma once

#include <arrow/result.h>

#include <utility>

#include "base/error.h"

// Arrow's failures, as ours. For the layers that link Arrow.
namespace millrace {

inline void require(const arrow::Status& status) {
  if (!status.ok()) throw Error(ErrorKind::storage, status.message());
}

template <typename Type>
Type require(arrow::Result<Type> result) {
  require(result.status());
  return std::move(result).ValueUnsafe();
}

}  // namespace millrace
