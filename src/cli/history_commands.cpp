#include <algorithm>

#include "app/controls.h"
#include "app/requests.h"
#include "app/views.h"
#include "base/format.h"
#include "cli/commands.h"
#include "cli/json_output.h"
#include "cli/run_text.h"
#include "cli/schedule_text.h"

namespace millrace::cli {
namespace {

// A table is as fresh as its stalest account, and lacks what any account lacks.
ResultRow summarise(const app::TableStatus& table) {
  DaySet loaded;
  DaySet provisional;
  DaySet missing;
  DaySet outdated;
  for (const auto& account : table.accounts) {
    loaded.add(account.settled);
    loaded.add(account.provisional);
    provisional.add(account.provisional);
    missing.add(account.missing);
    outdated.add(account.outdated);
  }
  const auto stalest = std::ranges::min_element(table.accounts, {}, &app::AccountStatus::fetched_at);
  const auto fetched_at = stalest == table.accounts.end() ? std::nullopt : stalest->fetched_at;
  const auto count = [](const DaySet& days) { return days.empty() ? "" : count_of(days.size(), "day"); };
  return {table.table->name,
          std::string(name_of(table.table->mode)),
          std::to_string(table.accounts.size()),
          fetched_at ? to_the_second(*fetched_at) : "never",
          loaded.empty() ? "" : to_text(loaded.bounds()),
          count(provisional),
          count(missing),
          count(outdated)};
}

void print_status(const app::TransferStatus& status, Instant now) {
  const auto& run = status.summary.runs.last_ended;
  std::cout << formatted("{}: {}\n", printable(status.summary.transfer->name),
                         run ? formatted("{} (run {}, started {})", name_of(run->status), short_id(run->id),
                                         to_the_second(run->started_at))
                             : "no run has ended yet");
  print_pause(std::cout, status.summary);
  print_activity(std::cout, status.summary, now);
  std::vector<ResultRow> rows;
  rows.reserve(status.tables.size());
  for (const auto& table : status.tables) rows.push_back(summarise(table));
  print_table(std::cout,
              {{"table"},
               {"mode"},
               number_column("accounts"),
               {"fetched"},
               {"days"},
               number_column("provisional"),
               number_column("missing"),
               number_column("older definition")},
              rows);
}

Exit show_run(Session& session, const std::string& id) {
  const Run run = app::find_run(session.workspace(), id);
  if (session.wants_json()) {
    print_json(run);
  } else {
    print_run(std::cout, run, true);
    print_run_diagnostics(std::cout, run);
  }
  return Exit::success;
}

}  // namespace

Exit status(Session& session, const Names& transfers) {
  app::Workspace& workspace = session.workspace();
  std::vector<app::TransferStatus> statuses;
  for (const auto* transfer : app::select_transfers(workspace.definitions(), transfers)) {
    app::require_usable(find_named(workspace.definitions().destinations, transfer->destination)->unusable);
    statuses.push_back(app::status_of(workspace, *transfer));
  }
  if (session.wants_json()) {
    print_json(app::view(statuses));
    return Exit::success;
  }
  for (const auto& status : statuses) {
    if (&status != statuses.data()) std::cout << '\n';
    print_status(status, session.clock().now());
  }
  if (std::ranges::any_of(statuses, [](const auto& status) { return status.summary.next_run.has_value(); })) {
    note_absent_server(std::cerr, workspace);
  }
  return Exit::success;
}

Exit runs(Session& session, const std::string& id, const std::string& transfer, int limit) {
  if (!id.empty()) return show_run(session, id);
  const auto found = session.workspace().state().runs(transfer, "", limit);
  if (session.wants_json()) {
    print_json(found);
    return Exit::success;
  }
  std::vector<ResultRow> rows;
  for (const Run& run : found) {
    const Counts counts = run.totals();
    rows.push_back({short_id(run.id), run.transfer, std::string(name_of(run.type)), std::string(name_of(run.status)),
                    to_the_second(run.started_at), duration_of(run), with_thousands(counts.rows_fetched),
                    with_thousands(counts.rows_deleted), with_thousands(counts.rows_inserted),
                    with_thousands(counts.api_calls)});
  }
  print_table(std::cout,
              {{"run"},
               {"transfer"},
               {"type"},
               {"status"},
               {"started"},
               number_column("took"),
               number_column("fetched"),
               number_column("deleted"),
               number_column("inserted"),
               number_column("API calls")},
              rows);
  return Exit::success;
}

}  // namespace millrace::cli
