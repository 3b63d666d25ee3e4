#include "app/running.h"

#include <condition_variable>
#include <thread>

#include "app/job_queue.h"
#include "app/notifications.h"
#include "app/retention.h"
#include "app/setup.h"
#include "base/hashing.h"
#include "plan/schedule_standing.h"

namespace millrace::app {
namespace {

// In real time, as it waits for another process.
constexpr auto kCancelPoll = std::chrono::milliseconds(200);

void watch_for_cancel(const std::stop_token& run_ended, RunHistory& history, const std::string& run_id,
                      const std::stop_source& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  while (!never.wait_for(lock, run_ended, kCancelPoll, [&] { return run_ended.stop_requested(); })) {
    try {
      if (history.is_cancel_requested(run_id)) stop.request_stop();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the run itself reports a state that stays unreadable
    }
  }
}

void add_connection_warnings(Workspace& workspace, const TransferDefinition& transfer, Run& run) {
  Diagnostics warnings;
  for (const std::string& name : transfer.connections) warnings.append_range(workspace.connection_warnings(name));
  if (warnings.empty()) return;
  run.diagnostics.append_range(warnings);
  workspace.state().save_run(run);
}

void apply_auto_pause(Workspace& workspace, RunOutcome& outcome) {
  const auto* transfer = find_named(workspace.definitions().transfers, outcome.run.transfer);
  if (transfer == nullptr) return;
  ScheduleStore& store = workspace.state().schedules();
  Standing before;
  Standing after;
  store.atomically([&] {
    after = before = store.standing(transfer->name);
    plan::count_outcome(after, outcome.run, setup_of(workspace, *transfer));
    if (after.pause && !before.pause) JobQueue(workspace).withdraw(after);
    if (after != before) store.save(after);
  });
  if (after.pause && !before.pause) outcome.paused_for = after.pause->reason;
  outcome.resumed = before.pause && !after.pause;
}

}  // namespace

RunOutcome perform_run(Workspace& workspace, const engine::RunRequest& request, const engine::RunHooks& hooks,
                       engine::RunLabel label) {
  RunHistory& history = workspace.state().history();
  if (label.id.empty()) label.id = random_uuid();
  // A user's cancel counts for more than the server's wish to carry on.
  label.interruption = [&, interruption = label.interruption] {
    return history.is_cancel_requested(label.id) ? std::nullopt : interruption();
  };

  const std::stop_source stop;
  const std::stop_callback pass_on(request.stop, [&] { stop.request_stop(); });
  const std::jthread watcher(watch_for_cancel, std::ref(history), label.id, stop);
  engine::RunRequest stoppable = request;
  stoppable.stop = stop.get_token();
  Run run = engine::run_transfer(workspace, stoppable, hooks, label);
  add_connection_warnings(workspace, request.transfer, run);
  return conclude_run(workspace, std::move(run));
}

RunOutcome conclude_run(Workspace& workspace, Run run) {
  RunOutcome outcome{.run = std::move(run)};
  try {
    apply_auto_pause(workspace, outcome);
    prune_runs(workspace, outcome.run.transfer);
  } catch (const std::exception& exception) {
    outcome.warnings.push_back(to_diagnostic(as_error(exception)));
    outcome.warnings.back().severity = Severity::warning;
  }
  outcome.warnings.append_range(note_run_end(workspace, outcome.run, outcome.paused_for));
  return outcome;
}

}  // namespace millrace::app
