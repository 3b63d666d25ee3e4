#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run.h"
#include "state/stored_time.h"

// The columns that hold more than a number or a plain text.
namespace millrace::state {

template <KeywordEnum Enum>
std::string stored(Enum value) {
  return std::string(name_of(value));
}

template <KeywordEnum Enum>
Enum keyword_at(const Row& row, int column) {
  return parse_keyword<Enum>(row.text(column)).value();
}

// From three columns: the kind, the first day and the last.
inline Intent intent_at(const Row& row, int first) {
  return {keyword_at<Intent::Kind>(row, first), optional_day_at(row, first + 1), optional_day_at(row, first + 2)};
}

std::string stored(const Run& run);
Run run_at(const Row& row, int column);

std::string stored(const std::vector<std::string>& texts);
std::vector<std::string> texts_at(const Row& row, int column);

Parameter stored(const std::optional<Diagnostic>& diagnostic);
std::optional<Diagnostic> diagnostic_at(const Row& row, int column);

}  // namespace millrace::state
