#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace millrace::sandbox::bigquery {

struct Token {
  enum class Kind : std::uint8_t { keyword, word, quoted, string, number, symbol, parentheses, brackets, end };

  Kind kind = Kind::end;
  std::string text;          // Without quotes and escapes.
  std::vector<Token> inner;  // Between parentheses or brackets.
  std::string_view source;   // As it was written.

  // Whether it is this symbol, or this word (in any letter case) with no quotes.
  [[nodiscard]] bool is(std::string_view spelling) const;
  // `spellings` are separated by spaces.
  [[nodiscard]] bool is_any(std::string_view spellings) const;
  // A reserved word is none.
  [[nodiscard]] bool is_name() const { return kind == Kind::word || kind == Kind::quoted; }
};

using Tokens = std::span<const Token>;

// GoogleSQL as a tree of tokens, which point into `sql`. Throws Refusal for what its lexical rules do not allow.
std::vector<Token> tokenise(std::string_view sql);

}  // namespace millrace::sandbox::bigquery
