#include "sandbox/bigquery/sql/lexer.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/project/refusal.h"
#include "sandbox/bigquery/project/schema.h"

namespace millrace::sandbox::bigquery {
namespace {

using Kind = Token::Kind;

constexpr int kMaxNesting = 100;
constexpr std::string_view kReserved =
    " all and any array as asc assert_rows_modified at between by case cast collate contains create cross cube current"
    " default define desc distinct else end enum escape except exclude exists extract false fetch following for from"
    " full graph_table group grouping groups hash having if ignore in inner intersect interval into is join lateral "
    "left"
    " like limit lookup merge natural new no not null nulls of on or order outer over partition preceding proto qualify"
    " range recursive respect right rollup rows select set some struct tablesample then to treat true unbounded union"
    " unnest using when where window with within ";

Refusal syntax_error(const std::string& detail) {
  return invalid_query("Syntax error: " + detail);
}

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

void append_utf8(std::string& text, std::uint32_t code) {
  if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) throw syntax_error("Illegal escape sequence");
  const unsigned trailing = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  const unsigned lead = trailing == 0 ? 0 : 0xFF80U >> trailing;
  text += static_cast<char>(lead | (code >> (6 * trailing)));
  for (unsigned left = trailing; left > 0; --left)
    text += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 0x3FU));
}

class Lexer {
 public:
  explicit Lexer(std::string_view sql) : rest_(sql) {}

  // `closer` is 0 for the end of the text.
  std::vector<Token> read_until(char closer, int depth) {
    if (depth > kMaxNesting) throw Refusal(400, "resourcesExceeded", "The query is nested too deeply.");
    std::vector<Token> tokens;
    for (skip_blanks(); !rest_.empty(); skip_blanks()) {
      if (closer != 0 && accept({&closer, 1})) return tokens;
      const auto* start = rest_.begin();
      // After a dot, a reserved word is a name like any other.
      const bool after_dot = !tokens.empty() && tokens.back().is(".");
      Token& token = tokens.emplace_back(read_token(depth));
      if (after_dot && token.kind == Kind::keyword) token.kind = Kind::quoted;
      token.source = {start, rest_.begin()};
    }
    if (closer != 0) throw syntax_error(formatted("Expected \"{}\" but got end of script", closer));
    return tokens;
  }

 private:
  std::string take(std::size_t count) {
    const auto taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return std::string(taken);
  }

  std::string take_while(bool (*belongs)(char)) {
    return take(std::ranges::find_if_not(rest_, belongs) - rest_.begin());
  }

  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  [[nodiscard]] bool at_quote(std::size_t ahead = 0) const {
    return rest_.size() > ahead && (rest_[ahead] == '\'' || rest_[ahead] == '"');
  }

  void skip_blanks() {
    while (!rest_.empty()) {
      if (accept("--") || accept("#")) {
        take(rest_.find('\n'));
      } else if (accept("/*")) {
        take(rest_.find("*/"));
        if (!accept("*/")) throw syntax_error("Unclosed comment");
      } else if (std::isspace(static_cast<unsigned char>(rest_[0])) != 0) {
        rest_.remove_prefix(1);
      } else {
        return;
      }
    }
  }

  Token read_token(int depth) {
    if (accept("(")) return {.kind = Kind::parentheses, .inner = read_until(')', depth + 1)};
    if (accept("[")) return {.kind = Kind::brackets, .inner = read_until(']', depth + 1)};
    if (rest_[0] == '`') return {Kind::quoted, read_name()};
    if (at_quote()) return {Kind::string, read_string(false)};
    if (at_quote(1) && (accept("r") || accept("R"))) return {Kind::string, read_string(true)};
    if (is_digit(rest_[0])) return {Kind::number, read_number()};
    if (!is_word_letter(rest_[0])) return {Kind::symbol, read_symbol()};
    auto word = take_while(is_word_letter);
    if (at_quote() && same_name(word, "b")) throw not_modelled("bytes literals");
    return {kReserved.contains(' ' + to_lower(word) + ' ') ? Kind::keyword : Kind::word, std::move(word)};
  }

  std::string read_symbol() {
    if (rest_.starts_with("==")) throw syntax_error("Unexpected \"=\"");
    for (const char* pair : {"<=", ">=", "<>", "!=", "||"}) {
      if (accept(pair)) return pair;
    }
    if (rest_[0] == '@' || rest_[0] == '?') throw not_modelled("query parameters");
    if (!std::string_view(",.;+-*/=<>").contains(rest_[0])) {
      throw syntax_error(formatted("Illegal input character \"{}\"", printable(rest_.substr(0, 1))));
    }
    return take(1);
  }

  std::string read_number() {
    auto number = take_while(is_digit);
    const bool names_follow = rest_.size() > 1 && !is_digit(rest_[1]);  // As in project-1.dataset
    if (!names_follow && accept(".")) number += '.' + take_while(is_digit);
    if (accept("e") || accept("E")) {
      number += accept("-") ? "e-" : "e";
      accept("+");
      number += take_while(is_digit);
    }
    if (!rest_.empty() && is_word_letter(rest_[0])) throw syntax_error("Missing whitespace between literal and alias");
    return number;
  }

  std::string read_name() {
    auto name = read_quoted(take(1), false, "identifier");
    if (name.empty()) throw syntax_error("Invalid empty identifier");
    return name;
  }

  std::string read_string(bool raw) {
    const bool triple = rest_.starts_with("'''") || rest_.starts_with(R"(""")");
    auto text = read_quoted(take(triple ? 3 : 1), raw, "string");
    if (at_quote()) throw syntax_error("concatenated string literals must be separated by whitespace or comments");
    return text;
  }

  std::string read_quoted(const std::string& quote, bool raw, const char* what) {
    const std::string stops = quote.size() == 1 ? quote + "\\\n\r" : quote + '\\';
    std::string text;
    while (true) {
      text += take(rest_.find_first_of(stops));
      if (accept(quote)) return text;
      if (rest_.empty() || rest_[0] == '\n' || rest_[0] == '\r')
        throw syntax_error(formatted("Unclosed {} literal", what));
      if (!accept("\\")) {
        text += take(1);
      } else if (raw) {
        text += '\\' + take(1);
      } else {
        read_escape(text);
      }
    }
  }

  void read_escape(std::string& text) {
    constexpr std::string_view kLetters = "abfnrtv\\?\"'`";
    constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\?\"'`";
    if (const auto index = kLetters.find(rest_.substr(0, 1)); !rest_.empty() && index != std::string_view::npos) {
      text += kMeanings[index];
      rest_.remove_prefix(1);
    } else if (accept("x") || accept("X")) {
      append_utf8(text, read_code(2, 16));
    } else if (accept("u")) {
      append_utf8(text, read_code(4, 16));
    } else {
      append_utf8(text, accept("U") ? read_code(8, 16) : read_code(3, 8));
    }
  }

  std::uint32_t read_code(std::size_t length, int base) {
    const auto digits = take(length);
    std::uint32_t code = 0;
    const auto* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, base).ptr;
    if (std::cmp_not_equal(end - digits.data(), length)) throw syntax_error("Illegal escape sequence");
    return code;
  }

  std::string_view rest_;
};

}  // namespace

bool Token::is(std::string_view spelling) const {
  return (kind == Kind::keyword || kind == Kind::word || kind == Kind::symbol) && same_name(text, spelling);
}

bool Token::is_any(std::string_view spellings) const {
  const auto space = spellings.find(' ');
  return is(spellings.substr(0, space)) || (space != std::string_view::npos && is_any(spellings.substr(space + 1)));
}

std::vector<Token> tokenise(std::string_view sql) {
  return Lexer(sql).read_until(0, 0);
}

}  // namespace millrace::sandbox::bigquery
