#include "model/value.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"

namespace millrace {
namespace {

template <typename Type>
std::optional<Value> as_value(std::optional<Type> parsed) {
  return parsed ? std::optional<Value>(*parsed) : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  // Platforms write some whole numbers as "12.0".
  const auto point = text.find('.');
  if (point != std::string_view::npos && text.find_first_not_of('0', point + 1) != std::string_view::npos) {
    return std::nullopt;
  }
  return parse_number<std::int64_t>(text.substr(0, point));
}

std::optional<double> parse_float(std::string_view text) {
  const auto number = parse_number<double>(text);
  if (!number || !std::isfinite(*number)) return std::nullopt;
  return *number + 0.0;  // Turns -0 into 0, so that equal values have one text.
}

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = to_lower(text);
  if (word == "true" || word == "1") return true;
  if (word == "false" || word == "0") return false;
  return std::nullopt;
}

struct TextWriter {
  char* out;

  char* operator()(std::monostate /*null*/) const { return out; }
  char* operator()(std::string_view text) const { return std::ranges::copy(text, out).out; }
  char* operator()(bool flag) const { return (*this)(std::string_view(flag ? "true" : "false")); }
  char* operator()(Instant instant) const { return (*this)(std::string_view(to_text(instant))); }
  char* operator()(Decimal amount) const { return write_text(out, amount); }
  char* operator()(std::int64_t number) const { return std::to_chars(out, out + kMaxScalarTextSize, number).ptr; }
  char* operator()(double number) const { return std::to_chars(out, out + kMaxScalarTextSize, number).ptr; }
  char* operator()(Day day) const {
    // Rows come in runs of one day, and formatting it would cost more than hashing the row.
    thread_local std::pair<Day, std::string> last{Day(), to_text(Day())};
    if (last.first != day) last = {day, to_text(day)};
    return (*this)(std::string_view(last.second));
  }
};

}  // namespace

std::optional<Value> parse_value(std::string_view text, FieldType type) {
  if (text.empty() && type != FieldType::string) return Value();
  switch (type) {
    case FieldType::string: return text;
    case FieldType::int64: return as_value(parse_integer(text));
    case FieldType::float64: return as_value(parse_float(text));
    case FieldType::numeric: return as_value(parse_decimal(text));
    case FieldType::date: return as_value(parse_day(text));
    case FieldType::timestamp: return as_value(parse_instant(text));
    case FieldType::boolean: return as_value(parse_boolean(text));
  }
  return std::nullopt;
}

char* write_text(char* out, const Value& value) {
  return std::visit(TextWriter{out}, value);
}

std::string text_of(const Value& value) {
  std::string text(max_text_size(value), '\0');
  text.resize(static_cast<std::size_t>(write_text(text.data(), value) - text.data()));
  return text;
}

}  // namespace millrace
