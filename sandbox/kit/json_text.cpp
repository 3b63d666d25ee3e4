#include "sandbox/kit/json_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

namespace millrace::sandbox {

std::string json_string(std::string_view text) {
  // The library takes 10 ns a byte, which would dominate a report of long names.
  const auto needs_escape = [](unsigned char byte) { return byte < ' ' || byte > '~' || byte == '"' || byte == '\\'; };
  if (std::ranges::none_of(text, needs_escape)) return '"' + std::string(text) + '"';
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

void append_fixed(std::string& out, std::int64_t scaled, int decimals) {
  for (; decimals > 0 && scaled % 10 == 0; --decimals) scaled /= 10;
  std::array<char, 20> buffer{};
  const std::string_view digits(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), scaled).ptr);
  const auto fraction = static_cast<std::size_t>(decimals);
  if (fraction == 0) {
    out += digits;
  } else if (digits.size() > fraction) {
    out.append(digits, 0, digits.size() - fraction).append(1, '.').append(digits, digits.size() - fraction);
  } else {
    out.append("0.").append(fraction - digits.size(), '0').append(digits);
  }
}

}  // namespace millrace::sandbox
