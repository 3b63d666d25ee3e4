#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"

namespace millrace {

enum class Severity : std::uint8_t { note, warning, error };

constexpr auto keywords(Severity /*tag*/) {
  return std::array{"note", "warning", "error"};
}

// Something to tell the user, about a definition or a run.
struct Diagnostic {
  Severity severity = Severity::error;
  std::string message;
  std::string fix;
  int line = 0;                   // In millrace.yaml, from 1; 0 if it has no place there.
  std::optional<ErrorKind> kind;  // If it reports an Error.

  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

inline Diagnostic to_diagnostic(const Error& error) {
  return {.message = error.what(), .fix = error.fix(), .kind = error.kind()};
}

inline void add_once(Diagnostics& diagnostics, const Diagnostic& diagnostic) {
  if (!std::ranges::contains(diagnostics, diagnostic)) diagnostics.push_back(diagnostic);
}

inline bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::contains(diagnostics, Severity::error, &Diagnostic::severity);
}

}  // namespace millrace
