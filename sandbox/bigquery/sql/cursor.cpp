#include "sandbox/bigquery/sql/cursor.h"

#include "base/format.h"
#include "base/text.h"

namespace millrace::sandbox::bigquery {
namespace {

using Kind = Token::Kind;

// The API's own spellings, such as FLOAT, are no types in SQL.
std::string scalar_named(const Token& word) {
  if (word.is_any("INT SMALLINT INTEGER BIGINT TINYINT BYTEINT")) return "INTEGER";
  if (word.is_any("DECIMAL BIGDECIMAL")) return word.is("DECIMAL") ? "NUMERIC" : "BIGNUMERIC";
  if (word.is_any("JSON GEOGRAPHY INTERVAL RANGE")) throw not_modelled("the type " + word.text);
  const ScalarType* type = word.is("FLOAT") ? nullptr : find_type(word.text);
  if (type == nullptr) throw invalid_query("Type not found: " + word.text);
  return std::string(type->api_name);
}

}  // namespace

const Token& Cursor::peek(int ahead) const {
  static const Token kEnd;
  const std::size_t index = next_ + ahead;
  return index < tokens_.size() ? tokens_[index] : kEnd;
}

const Token& Cursor::take() {
  if (done()) throw unexpected();
  return tokens_[next_++];
}

bool Cursor::accept(std::string_view phrase) {
  const auto space = phrase.find(' ');
  if (!peek().is(phrase.substr(0, space))) return false;
  ++next_;
  if (space == std::string_view::npos || accept(phrase.substr(space + 1))) return true;
  --next_;
  return false;
}

void Cursor::expect(std::string_view phrase) {
  if (!accept(phrase)) throw unexpected(phrase);
}

void Cursor::expect_end() const {
  if (!done()) throw unexpected("end of input");
}

std::string Cursor::name() {
  if (!peek().is_name()) throw unexpected();
  return take().text;
}

std::string Cursor::string() {
  if (peek().kind != Kind::string) throw unexpected("a string literal");
  return take().text;
}

Tokens Cursor::parentheses() {
  if (peek().kind != Kind::parentheses) throw unexpected("\"(\"");
  return take().inner;
}

std::vector<std::string> Cursor::path() {
  auto text = name();
  while (peek(-1).kind != Kind::quoted && accept("-")) text += '-' + take().text;
  while (accept(".")) text += '.' + name();
  return split(text, '.');
}

std::string Cursor::alias(const std::string& otherwise) {
  return accept("AS") || peek().is_name() ? name() : otherwise;
}

Field Cursor::type() {
  if (accept("ARRAY <")) {
    Field element = type();
    if (element.repeated()) throw invalid_query("Arrays of arrays are not supported");
    expect(">");
    element.mode = "REPEATED";
    return element;
  }
  if (!accept("STRUCT <")) return {.type = scalar_named(take()), .mode = "NULLABLE"};
  Field record{.type = "RECORD", .mode = "NULLABLE"};
  do {
    const auto member = name();
    record.fields.emplace_back(type()).name = member;
  } while (accept(","));
  expect(">");
  return record;
}

Tokens Cursor::until(std::string_view stops) {
  const std::size_t start = next_;
  for (int open_cases = 0, open_betweens = 0; !done(); ++next_) {
    const Token& token = peek();
    if (open_betweens > 0 && token.is("AND")) {
      --open_betweens;
    } else if (open_cases == 0 && token.is_any(stops)) {
      break;
    }
    if (token.is("BETWEEN")) ++open_betweens;
    if (token.is("CASE")) ++open_cases;
    if (token.is("END")) --open_cases;
  }
  return tokens_.subspan(start, next_ - start);
}

Refusal Cursor::unexpected(std::string_view expected) const {
  auto found = done() ? "end of statement" : formatted("\"{}\"", excerpt(peek().source));
  if (peek().kind == Kind::keyword) found = "keyword " + peek().text;
  return invalid_query(expected.empty() ? "Syntax error: Unexpected " + found
                                        : formatted("Syntax error: Expected {} but got {}", expected, found));
}

std::vector<Tokens> split_at(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  if (tokens.empty()) return parts;
  Cursor cursor(tokens);
  do {
    parts.push_back(cursor.until(separator));
  } while (cursor.accept(separator));
  return parts;
}

}  // namespace millrace::sandbox::bigquery
