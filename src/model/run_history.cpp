#include "model/run_history.h"

#include <algorithm>

namespace millrace {

Diagnostics all_diagnostics(const Run& run) {
  Diagnostics all = run.diagnostics;
  for (const TableResult& table : run.tables) {
    all.append_range(table.diagnostics);
    for (const AccountResult& account : table.accounts) all.append_range(account.diagnostics);
  }
  return all;
}

RunSummary summary_of(const Run& run) {
  const Diagnostics all = all_diagnostics(run);
  const auto error = std::ranges::find(all, Severity::error, &Diagnostic::severity);
  return {.id = run.id,
          .transfer = run.transfer,
          .type = run.type,
          .status = run.status,
          .started_at = run.started_at,
          .finished_at = run.finished_at,
          .scheduled_for = run.scheduled_for,
          .interrupted = run.interrupted,
          .counts = run.totals(),
          .bytes_billed = run.bytes_billed,
          .errors = std::ranges::count(all, Severity::error, &Diagnostic::severity),
          .warnings = std::ranges::count(all, Severity::warning, &Diagnostic::severity),
          .first_error = error == all.end() ? std::nullopt : std::optional(*error)};
}

}  // namespace millrace
