#include "app/scheduler_log.h"

#include "base/format.h"

namespace millrace::app {
namespace {

using Kind = SchedulerEvent::Kind;

constexpr auto kQuietAfterTrouble = std::chrono::minutes(1);

Diagnostic describe_end(const RunSummary& run) {
  const std::string ended = formatted("{} run ended: {}", name_of(run.type), name_of(run.status));
  if (!run.first_error) return {Severity::note, ended};
  return {run.status == RunStatus::failed ? Severity::error : Severity::warning,
          formatted("{}: {}", ended, run.first_error->message), run.first_error->fix};
}

}  // namespace

void SchedulerLog::began(const Job& job) {
  listener_(
      {Kind::run_started, {Severity::note, formatted("{} run started", name_of(job.type))}, job.transfer, job.run_id});
}

void SchedulerLog::ended(const RunOutcome& outcome) {
  const RunSummary run = summary_of(outcome.run);
  listener_({Kind::run_finished, describe_end(run), run.transfer, run.id, run});
  if (const auto& reason = outcome.paused_for) {
    listener_({Kind::paused,
               {Severity::error, "paused, as its runs keep failing: " + reason->message, reason->fix},
               run.transfer,
               run.id});
  }
  if (outcome.resumed) resumed(run.transfer, "a run got through");
  trouble(outcome.warnings);
}

void SchedulerLog::resumed(const std::string& transfer, std::string_view why) {
  listener_({Kind::resumed, {Severity::note, formatted("resumed, as {}", why)}, transfer});
}

void SchedulerLog::loaded(const Definitions& definitions) {
  listener_({Kind::definitions_loaded,
             {Severity::note, formatted("{} was read: {}", kDefinitionsFile,
                                        count_of(std::ssize(definitions.transfers), "transfer"))}});
}

void SchedulerLog::broken(const Diagnostics& mistakes) {
  if (mistakes.empty()) return;
  Diagnostic first = mistakes.front();
  first.message = formatted("{} has {}, so the last good definitions stay in use: {}", kDefinitionsFile,
                            count_of(std::ssize(mistakes), "mistake"), first.message);
  listener_({Kind::definitions_broken, first});
}

void SchedulerLog::trouble(const Diagnostics& diagnostics) {
  const Instant now = clock_.now();
  const std::scoped_lock lock(mutex_);
  std::erase_if(told_at_, [&](const auto& told) { return std::chrono::abs(now - told.second) >= kQuietAfterTrouble; });
  for (const Diagnostic& diagnostic : diagnostics) {
    if (told_at_.try_emplace(diagnostic.message, now).second) listener_({Kind::trouble, diagnostic});
  }
}

bool SchedulerLog::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& exception) {
    const Error error = as_error(exception);
    if (error.kind() != ErrorKind::cancelled) trouble({to_diagnostic(error)});
    return false;
  }
}

}  // namespace millrace::app
