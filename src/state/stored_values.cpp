#include "state/stored_values.h"

#include "model/json.h"

namespace millrace::state {

std::string stored(const Run& run) {
  return dump(run);
}

Run run_at(const Row& row, int column) {
  return Json::parse(row.text(column));
}

std::string stored(const std::vector<std::string>& texts) {
  return dump(texts);
}

std::vector<std::string> texts_at(const Row& row, int column) {
  return Json::parse(row.text(column));
}

Parameter stored(const std::optional<Diagnostic>& diagnostic) {
  return diagnostic ? Parameter(dump(*diagnostic)) : Parameter();
}

std::optional<Diagnostic> diagnostic_at(const Row& row, int column) {
  return row.is_null(column) ? std::nullopt : std::optional(Json::parse(row.text(column)).get<Diagnostic>());
}

}  // namespace millrace::state
