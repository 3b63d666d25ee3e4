#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace millrace {

// ASCII only: for keywords and identifiers.
std::string to_lower(std::string_view text);

std::string_view trim(std::string_view text);

std::vector<std::string> split(std::string_view text, char separator);

template <typename Range>
std::string join(const Range& items, std::string_view separator) {
  std::string joined;
  bool first = true;
  for (const auto& item : items) {
    if (!first) joined += separator;
    joined += item;
    first = false;
  }
  return joined;
}

// The whole text as a number, whatever the locale.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

// "1 row", "12,500 rows".
std::string count_of(long long count, std::string_view noun);
std::string with_thousands(long long number);

// Outside text made fit for one line of a terminal: control characters and bad UTF-8 become escapes.
std::string printable(std::string_view text);

// `printable`, cut to a length that suits a message.
std::string excerpt(std::string_view text, std::size_t max_bytes = 80);

// Terminal cells that printable text takes.
std::size_t display_width(std::string_view text);

// The choice that `word` is most likely a slip for, or null if none is close.
const std::string* closest_choice(std::string_view word, const std::vector<std::string>& choices);

// The fix for an unknown word: "did you mean `spend`?" if a choice is close, else the choices if they are few,
// else `otherwise`.
std::string suggest(std::string_view word, const std::vector<std::string>& choices, std::string_view otherwise = {});

}  // namespace millrace
