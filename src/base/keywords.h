#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace millrace {

// An enum gets names by declaring, beside it, `keywords(TheEnum)`: an array with one word per value, in order.
template <typename Enum>
concept KeywordEnum = requires(Enum value) { keywords(value); };

template <KeywordEnum Enum>
constexpr std::string_view name_of(Enum value) {
  return keywords(value).at(static_cast<std::size_t>(std::to_underlying(value)));
}

// Ignores letter case.
template <KeywordEnum Enum>
std::optional<Enum> parse_keyword(std::string_view word) {
  const auto lower = to_lower(word);
  const auto words = keywords(Enum{});
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (lower == words.at(index)) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

}  // namespace millrace
