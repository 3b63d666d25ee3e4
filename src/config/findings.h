#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "base/diagnostic.h"

namespace millrace::config {

// Collects what there is to say about one file.
class Findings {
 public:
  // Both throw Error(definition) when there are too many mistakes to go on.
  void add(Diagnostic diagnostic);
  void error(int line, std::string message, std::string fix);

  // Counts repeats too, so a step went well exactly if it left this unchanged.
  [[nodiscard]] std::size_t error_count() const { return error_count_; }
  [[nodiscard]] Diagnostics by_line() const;

 private:
  Diagnostics diagnostics_;
  std::set<std::tuple<int, std::string>> seen_;
  std::size_t error_count_ = 0;
  std::size_t distinct_errors_ = 0;
};

// The user's text in backticks, fit for a message.
std::string ticked(std::string_view text);

// The same for what should be one key or name. It stops at a `:` or `=`, since `token:abc` is a credential run into
// its key.
std::string ticked_word(std::string_view word);

}  // namespace millrace::config
