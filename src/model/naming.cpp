#include "model/naming.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace millrace {
namespace {

bool is_upper(char letter) {
  return letter >= 'A' && letter <= 'Z';
}

bool is_lower(char letter) {
  return letter >= 'a' && letter <= 'z';
}

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_kept(char letter) {
  return is_upper(letter) || is_lower(letter) || is_digit(letter);
}

bool starts_word(std::string_view text, std::size_t index) {
  const char previous = text[index - 1];
  if (!is_kept(previous)) return true;
  if (!is_upper(text[index])) return false;
  // After a lower-case letter, or as the last capital before one: `videoViews`, `URLTags`, `p25Watched`.
  return is_lower(previous) || (index + 1 < text.size() && is_lower(text[index + 1]));
}

}  // namespace

std::string snake_case(std::string_view text) {
  std::string name;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (!is_kept(text[index])) continue;
    if (name.empty() ? is_digit(text[index]) : starts_word(text, index)) name += '_';
    name += text[index];
  }
  return to_lower(name);
}

bool is_valid_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName && !is_digit(name.front()) &&
         std::ranges::all_of(name, [](char letter) { return is_lower(letter) || is_digit(letter) || letter == '_'; });
}

bool is_reserved_column(std::string_view name) {
  return std::ranges::contains(
      std::array{kAccountIdColumn, kRowIdColumn, kSyncIdColumn, kSyncedAtColumn, kSnapshotDateColumn}, name);
}

}  // namespace millrace
