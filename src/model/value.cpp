#include "model/value.h"

#include <array>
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

struct TextAppender {
  std::string& out;

  void operator()(std::monostate /*null*/) const {}
  void operator()(std::string_view text) const { out += text; }
  void operator()(bool flag) const { out += flag ? "true" : "false"; }
  void operator()(Instant instant) const { out += to_text(instant); }
  void operator()(Day day) const {
    // Rows come in runs of one day, and formatting it would cost more than hashing the row.
    thread_local std::pair<Day, std::string> last{Day(), to_text(Day())};
    if (last.first != day) last = {day, to_text(day)};
    out += last.second;
  }
  void operator()(Decimal amount) const {
    std::array<char, Decimal::kMaxTextSize> buffer{};
    out.append(buffer.data(), write_text(buffer.data(), amount));
  }
  void operator()(auto number) const {
    std::array<char, 32> buffer{};
    out.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number).ptr);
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

void append_text(std::string& out, const Value& value) {
  std::visit(TextAppender{out}, value);
}

}  // namespace millrace
