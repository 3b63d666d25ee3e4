#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "base/dates.h"
#include "base/decimal.h"
#include "model/field.h"

namespace millrace {

// NULL, or one alternative per FieldType. Text is borrowed.
using Value = std::variant<std::monostate, std::string_view, std::int64_t, double, Decimal, Day, Instant, bool>;

// Empty if the text defies the type. Empty text is NULL for every type but string.
std::optional<Value> parse_value(std::string_view text, FieldType type);

inline constexpr std::size_t kMaxScalarTextSize = Decimal::kMaxTextSize;

inline std::size_t max_text_size(const Value& value) {
  const auto* text = std::get_if<std::string_view>(&value);
  return text == nullptr ? kMaxScalarTextSize : text->size();
}

// The canonical text, which row ids are made from: changing it changes every stored id. NULL has none.
std::string text_of(const Value& value);
// The same, into room for `max_text_size`. Returns the end.
char* write_text(char* out, const Value& value);

}  // namespace millrace
