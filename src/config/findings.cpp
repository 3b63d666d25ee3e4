#include "config/findings.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "config/size_limits.h"

namespace millrace::config {

void Findings::add(Diagnostic diagnostic) {
  const bool is_error = diagnostic.severity == Severity::error;
  if (is_error) ++error_count_;
  if (!seen_.emplace(diagnostic.line, diagnostic.message).second) return;
  if (is_error && ++distinct_errors_ > kMostMistakes) {
    throw Error(ErrorKind::definition, formatted("the check stopped after {} mistakes", kMostMistakes),
                "mend these, then run `millrace validate` again");
  }
  // Suggestions and a platform's messages may repeat the user's text too.
  diagnostic.message = printable(diagnostic.message);
  diagnostic.fix = printable(diagnostic.fix);
  diagnostics_.push_back(std::move(diagnostic));
}

void Findings::error(int line, std::string message, std::string fix) {
  add({.message = std::move(message), .fix = std::move(fix), .line = line});
}

Diagnostics Findings::by_line() const {
  Diagnostics sorted = diagnostics_;
  std::ranges::stable_sort(sorted, {}, &Diagnostic::line);
  return sorted;
}

std::string ticked(std::string_view text) {
  return "`" + excerpt(text) + "`";
}

std::string ticked_word(std::string_view word) {
  const auto end = word.find_first_of(":=");
  return end == std::string_view::npos ? ticked(word) : ticked(std::string(word.substr(0, end + 1)) + "...");
}

}  // namespace millrace::config
