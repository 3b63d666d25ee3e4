#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sandbox/bigquery/project/refusal.h"
#include "sandbox/bigquery/project/schema.h"
#include "sandbox/bigquery/sql/lexer.h"

namespace millrace::sandbox::bigquery {

// Reads the tokens of one level from left to right. What is not as expected is thrown as a syntax error.
class Cursor {
 public:
  explicit Cursor(Tokens tokens) : tokens_(tokens) {}

  [[nodiscard]] bool done() const { return next_ >= tokens_.size(); }
  // Of kind `end` outside the tokens. -1 is the one taken last.
  [[nodiscard]] const Token& peek(int ahead = 0) const;
  const Token& take();

  // A phrase is words or symbols separated by spaces. It is taken whole or not at all.
  bool accept(std::string_view phrase);
  void expect(std::string_view phrase);
  void expect_end() const;

  std::string name();
  std::string string();
  Tokens parentheses();
  // a.b.c, however it is quoted.
  std::vector<std::string> path();
  // With or without AS.
  std::string alias(const std::string& otherwise);
  // A field with no name.
  Field type();

  // Up to the first of these words or symbols that is not part of a CASE or a BETWEEN, or to the end.
  Tokens until(std::string_view stops);
  Tokens rest() { return until(""); }

  [[nodiscard]] Refusal unexpected(std::string_view expected = {}) const;

 private:
  Tokens tokens_;
  std::size_t next_ = 0;
};

std::vector<Tokens> split_at(Tokens tokens, std::string_view separator);

}  // namespace millrace::sandbox::bigquery
