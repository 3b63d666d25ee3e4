#include "cli/schedule_text.h"

#include "app/scheduler.h"
#include "base/format.h"
#include "cli/messages.h"
#include "cli/run_text.h"
#include "cli/table.h"
#include "plan/schedule.h"

namespace millrace::cli {
namespace {

std::string local_text(const app::TransferSummary& summary, Instant instant) {
  const std::chrono::zoned_time local(summary.destination->timezone, std::chrono::floor<std::chrono::seconds>(instant));
  return formatted("{:%a %F %R %Z}", local);
}

}  // namespace

void print_slots(std::ostream& out, const app::TransferSummary& summary, const std::vector<Instant>& slots) {
  out << formatted("{}: {}\n", printable(summary.transfer->name), plan::describe(summary.transfer->schedule));
  std::vector<ResultRow> rows;
  for (const Instant slot : slots) rows.push_back({local_text(summary, slot), to_text(slot)});
  if (!rows.empty()) print_table(out, {{std::string(summary.destination->timezone->name())}, {"instant"}}, rows);
}

void print_pause(std::ostream& out, const app::TransferSummary& summary) {
  if (!summary.pause) return;
  const std::string since = to_the_second(summary.pause->since);
  const std::string command = printable(formatted("`millrace resume {}`", summary.transfer->name));
  if (const auto& reason = summary.pause->reason) {
    out << formatted("  paused automatically since {}: {}\n", since, printable(reason->message));
    out << formatted("  fix: {}; if it stays paused, {}\n", reason->fix.empty() ? "mend that" : printable(reason->fix),
                     command);
  } else {
    out << formatted("  paused since {}, until {}\n", since, command);
  }
}

void print_activity(std::ostream& out, const app::TransferSummary& summary, Instant now) {
  if (const auto& run = summary.runs.running) {
    out << formatted("  running: {} run {}, started {}\n", name_of(run->type), short_id(run->id),
                     to_the_second(run->started_at));
  }
  for (const std::string& id : summary.runs.queued) out << formatted("  queued: run {}\n", short_id(id));
  if (!summary.next_run) return;
  out << formatted("  next run: {} ({})\n",
                   *summary.next_run <= now ? "due now" : local_text(summary, *summary.next_run),
                   plan::describe(summary.transfer->schedule));
}

void note_absent_server(std::ostream& out, const app::Workspace& workspace) {
  if (app::has_scheduler(workspace)) return;
  print_diagnostic(out, {Severity::note, "no server is running here, so nothing runs on schedule",
                         "start one with `millrace serve`"});
}

}  // namespace millrace::cli
