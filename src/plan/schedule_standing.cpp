#include "plan/schedule_standing.h"

#include <algorithm>

#include "base/format.h"
#include "plan/schedule.h"

namespace millrace::plan {
namespace {

constexpr int kStrikesToPause = 3;
// A clock that goes back by less runs no slot twice. One that goes back by more was wrong, and waiting for it to catch
// up could silence a transfer for years.
constexpr auto kClockCorrection = std::chrono::hours(3);

// The start of its last run that got anywhere.
std::optional<Instant> last_synced(const RecentRuns& runs) {
  if (runs.running) return runs.running->started_at;
  if (runs.last_ended && runs.last_ended->status == RunStatus::partial_success) return runs.last_ended->started_at;
  return runs.last_success ? std::optional(runs.last_success->started_at) : std::nullopt;
}

bool will_not_pass(const Diagnostic& error) {
  return error.kind == ErrorKind::auth || error.kind == ErrorKind::permission || error.kind == ErrorKind::definition;
}

// What the run failed on, if no part of it could have worked a moment later.
std::optional<Diagnostic> lasting_failure(const Run& run) {
  Diagnostics errors = all_diagnostics(run);
  std::erase_if(errors, [](const Diagnostic& diagnostic) { return diagnostic.severity != Severity::error; });
  if (errors.empty() || !std::ranges::all_of(errors, will_not_pass)) return std::nullopt;
  // Credentials come first, as they fail everything else.
  return std::ranges::min(errors, {}, &Diagnostic::kind);
}

}  // namespace

void follow_schedule(Standing& standing, const Schedule& schedule, const std::chrono::time_zone& zone, Instant now,
                     const RecentRuns& runs) {
  const std::string before = std::exchange(standing.schedule, formatted("{} {}", describe(schedule), zone.name()));
  if (standing.next_due && *standing.next_due <= now) {
    if (schedule.kind == Schedule::Kind::manual && !before.empty() && before != standing.schedule) {
      standing.next_due.reset();
    }
  } else if (before.empty()) {
    const auto synced = last_synced(runs);
    standing.next_due = synced ? next_slot(schedule, zone, std::min(*synced, now)) : now;
  } else if (before != standing.schedule || standing.next_due > next_slot(schedule, zone, now + kClockCorrection)) {
    standing.next_due = next_slot(schedule, zone, now);
  }
}

void count_outcome(Standing& standing, const Run& run, const std::string& setup) {
  if (run.interrupted || run.status == RunStatus::cancelled) return;
  if (run.status != RunStatus::failed) {
    standing.strikes = 0;
    if (standing.pause && standing.pause->is_automatic()) standing.pause.reset();
    return;
  }
  if (!run.scheduled_for || standing.pause) return;
  if (std::exchange(standing.setup, setup) != setup) standing.strikes = 0;
  const auto failure = lasting_failure(run);
  standing.strikes = failure ? standing.strikes + 1 : 0;
  if (standing.strikes >= kStrikesToPause) standing.pause = {run.finished_at.value_or(run.started_at), failure};
}

bool give_another_chance(Standing& standing, Instant now) {
  const bool was_failing = std::exchange(standing.strikes, 0) > 0;
  if (!was_failing || (standing.pause && !standing.pause->is_automatic())) return false;
  standing.next_due = now;
  return std::exchange(standing.pause, std::nullopt).has_value();
}

}  // namespace millrace::plan
