#include "app/pasted_text.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/text.h"
#include "http/encoding.h"

namespace millrace::app {
namespace {

// Quotes, a byte order mark, and the no-break and zero-width spaces of web pages.
constexpr auto kWrappings =
    std::to_array<std::string_view>({"\"", "'", "`", "<", ">", "“", "”", "‘", "’", "\uFEFF", "\u00A0", "\u200B"});

std::string_view unwrapped(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    text = trim(text);
    for (const std::string_view wrapping : kWrappings) {
      if (text.starts_with(wrapping)) text.remove_prefix(wrapping.size());
      if (text.ends_with(wrapping)) text.remove_suffix(wrapping.size());
    }
  }
  return text;
}

std::string one_word(std::string_view text, std::string_view noun, std::initializer_list<std::string_view> labels) {
  const auto refuse = [&](std::string_view cause) {
    return Error(ErrorKind::definition, formatted("the {} {}", noun, cause),
                 formatted("give the {} alone, on one line of plain text", noun));
  };
  if (text.size() > kLongestPaste) throw refuse(formatted("is longer than {} bytes", kLongestPaste));
  text = unwrapped(text);
  for (const std::string_view label : labels) {
    if (to_lower(text).starts_with(label)) text = unwrapped(text.substr(label.size()));
  }
  if (text.empty()) throw refuse("is empty");
  if (!std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; })) {
    throw refuse("holds a blank, a line break or a character that does not belong");
  }
  return std::string(text);
}

// Empty if the query lacks it.
std::string parameter(const std::string& query, const std::string& name) {
  for (std::string& pair : split(query, '&')) {
    if (!pair.starts_with(name + '=')) continue;
    std::ranges::replace(pair, '+', ' ');
    return http::percent_decode(std::string_view(pair).substr(name.size() + 1));
  }
  return {};
}

}  // namespace

std::string read_pasted_token(std::string_view text) {
  return one_word(text, "token", {"authorization:", "bearer "});
}

Callback read_pasted_callback(std::string_view text, const std::string& state) {
  std::string query = one_word(text, "address or code", {});
  query = query.substr(0, query.find('#'));
  const bool is_address = query.contains('?') || query.contains("://");
  if (!is_address && !query.starts_with("code=")) {
    return {.state = state, .code = http::percent_decode(query.substr(0, query.find('&')))};
  }
  query.erase(0, query.find('?') + 1);
  Callback callback{parameter(query, "state"), parameter(query, "code"), parameter(query, "error"),
                    parameter(query, "error_description")};
  if (callback.code.empty() && callback.error.empty()) {
    throw Error(ErrorKind::definition, "that address holds no code",
                "paste the address that the browser shows after you have agreed");
  }
  if (!is_address && callback.state.empty()) callback.state = state;
  if (callback.state != state) {
    throw Error(ErrorKind::definition, "that address is cut short, or is from another sign-in",
                "paste the whole address that this sign-in led to");
  }
  return callback;
}

}  // namespace millrace::app
