#include "engine/failure_policy.h"

#include "base/format.h"

namespace millrace::engine {
namespace {

// So many pieces in a row, each after its own retries, mean an outage and not a bad account.
constexpr int kFailuresOfAnOutage = 32;

std::pair<std::size_t, std::string> key_of(const Task& task) {
  return {task.table, task.account->run_account.account.id};
}

bool concerns_only_its_days(ErrorKind kind) {
  return kind == ErrorKind::transient || kind == ErrorKind::too_large || kind == ErrorKind::bad_data;
}

}  // namespace

void FailurePolicy::note_success(const Task& task) {
  failures_in_a_row_.erase(task.account->run_account.connection);
}

Error FailurePolicy::note_failure(const Task& task, const Error& error) {
  const std::string& connection = task.account->run_account.connection;
  if (error.kind() == ErrorKind::auth ||
      (error.kind() == ErrorKind::transient && ++failures_in_a_row_[connection] >= kFailuresOfAnOutage)) {
    dead_connections_.try_emplace(connection, error);
  }

  const plan::TablePlan& table = plan_.tables.at(task.table);
  const bool local = concerns_only_its_days(error.kind());
  Error reported = local && table.table->query.takes_days
                       ? Error(error.kind(), formatted("{}: {}", to_text(task.days), error.what()), error.fix())
                       : error;
  if (!local || table.whole_accounts()) dead_accounts_.try_emplace(key_of(task), reported);
  return reported;
}

std::optional<Error> FailurePolicy::reason_to_skip(const Task& task) const {
  if (const auto dead = dead_accounts_.find(key_of(task)); dead != dead_accounts_.end()) return dead->second;
  const auto dead = dead_connections_.find(task.account->run_account.connection);
  return dead == dead_connections_.end() ? std::nullopt : std::optional(dead->second);
}

}  // namespace millrace::engine
