#include "model/run.h"

#include <algorithm>

namespace millrace {
namespace {

struct Tally {
  bool failed = false;
  bool succeeded = false;

  void add(const TableResult& table) {
    failed = failed || has_errors(table.diagnostics);
    for (const auto& account : table.accounts) {
      const bool account_failed = has_errors(table.diagnostics) || has_errors(account.diagnostics);
      failed = failed || account_failed;
      succeeded = succeeded || !account_failed || account.counts.rows_inserted > 0;
    }
  }

  [[nodiscard]] RunStatus status() const {
    if (!failed) return RunStatus::success;
    return succeeded ? RunStatus::partial_success : RunStatus::failed;
  }
};

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
  rows_fetched += other.rows_fetched;
  rows_deleted += other.rows_deleted;
  rows_inserted += other.rows_inserted;
  api_calls += other.api_calls;
  return *this;
}

Counts TableResult::totals() const {
  Counts sum;
  for (const auto& account : accounts) sum += account.counts;
  return sum;
}

Counts Run::totals() const {
  Counts sum;
  for (const auto& table : tables) sum += table.totals();
  return sum;
}

RunStatus outcome_of(const TableResult& table) {
  Tally tally;
  tally.add(table);
  return tally.status();
}

RunStatus outcome_of(const Run& run) {
  Tally tally{.failed = has_errors(run.diagnostics)};
  for (const auto& table : run.tables) tally.add(table);
  return tally.status();
}

}  // namespace millrace
