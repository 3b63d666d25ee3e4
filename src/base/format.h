#pragma once

#include <format>
#include <string>
#include <string_view>

namespace millrace {

std::string formatted_with(std::string_view pattern, std::format_args arguments);

// std::format with its machinery compiled once. Calling that directly doubles the time that a file takes to compile.
template <typename... Arguments>
std::string formatted(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return formatted_with(pattern.get(), std::make_format_args(arguments...));
}

}  // namespace millrace
