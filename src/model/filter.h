#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "model/value.h"

namespace millrace {

enum class FilterOp : std::uint8_t {
  equals,
  not_equals,
  in,
  not_in,
  contains,
  not_contains,
  matches,
  not_matches,
  gt,
  gte,
  lt,
  lte,
  is_empty,
  is_not_empty,
};

constexpr auto keywords(FilterOp /*tag*/) {
  return std::array{"equals",      "not_equals", "in",  "not_in", "contains", "not_contains", "matches",
                    "not_matches", "gt",         "gte", "lt",     "lte",      "is_empty",     "is_not_empty"};
}

// `equals` and `in` are exact; `contains` ignores letter case; `matches` looks for an RE2 pattern anywhere in the text.
// Each `not_` is the exact opposite of its twin, so it keeps NULL. NULL and empty text are both empty.
struct Condition {
  std::string field;
  FilterOp op = FilterOp::equals;
  std::vector<std::string> values;

  bool operator==(const Condition&) const = default;
};

// Keeps a row if any of its conditions holds. A table keeps a row if all its filters do.
struct Filter {
  std::vector<Condition> any;

  bool operator==(const Filter&) const = default;
};

// Thread-safe, and independent of the condition it was made from.
using ValueTest = std::function<bool(const Value&)>;

// Throws Error(definition) if the operator, the count of values or a value does not suit a field of this type.
ValueTest compile_condition(const Condition& condition, FieldType type);

}  // namespace millrace
