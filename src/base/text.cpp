#include "base/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <ranges>

#include "base/format.h"

namespace millrace {
namespace {

constexpr std::size_t kMostChoicesListed = 16;
constexpr std::size_t kLongestWordCompared = 100;

// Calls visit(bytes, code point) for each character; the code point of an invalid byte is negative.
void for_each_character(std::string_view text, const auto& visit) {
  while (!text.empty()) {
    utf8proc_int32_t code = -1;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    const std::size_t size = length > 0 ? static_cast<std::size_t>(length) : 1;
    visit(text.substr(0, size), code);
    text.remove_prefix(size);
  }
}

// Edits that turn one word into the other, where swapping neighbours is one edit.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  for (std::size_t i = 0; i <= from.size(); ++i) {
    for (std::size_t j = 0; j <= to.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const std::size_t replaced = cost[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replaced});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const auto first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  return text | std::views::split(separator) | std::ranges::to<std::vector<std::string>>();
}

std::string with_thousands(long long number) {
  std::string text = std::to_string(number);
  const std::size_t sign = number < 0 ? 1 : 0;
  for (std::size_t end = text.size(); end > sign + 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string count_of(long long count, std::string_view noun) {
  return formatted("{} {}{}", with_thousands(count), noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  std::string result;
  for_each_character(text, [&](std::string_view bytes, utf8proc_int32_t code) {
    if (code >= 0 && utf8proc_category(code) != UTF8PROC_CATEGORY_CC) {
      result += bytes;
      return;
    }
    for (const char byte : bytes) {
      result += byte == '\n' ? "\\n" : formatted("\\x{:02x}", static_cast<unsigned char>(byte));
    }
  });
  return result;
}

std::string excerpt(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return printable(text);
  while (max_bytes > 0 && (static_cast<unsigned char>(text[max_bytes]) & 0xC0U) == 0x80U) --max_bytes;
  return printable(text.substr(0, max_bytes)) + "...";
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_character(text, [&](std::string_view, utf8proc_int32_t code) {
    width += code < 0 ? 1 : static_cast<std::size_t>(utf8proc_charwidth(code));
  });
  return width;
}

const std::string* closest_choice(std::string_view word, const std::vector<std::string>& choices) {
  const std::string lower = to_lower(word.substr(0, kLongestWordCompared));
  const std::string* closest = nullptr;
  std::size_t least = std::max<std::size_t>(1, lower.size() / 3) + 1;
  for (const auto& choice : choices) {
    const std::size_t distance = edit_distance(lower, to_lower(choice.substr(0, kLongestWordCompared)));
    if (distance < least) {
      least = distance;
      closest = &choice;
    }
  }
  return closest;
}

std::string suggest(std::string_view word, const std::vector<std::string>& choices, std::string_view otherwise) {
  if (const auto* closest = closest_choice(word, choices)) return formatted("did you mean `{}`?", *closest);
  if (!choices.empty() && choices.size() <= kMostChoicesListed) return "use one of: " + join(choices, ", ");
  return std::string(otherwise);
}

}  // namespace millrace
