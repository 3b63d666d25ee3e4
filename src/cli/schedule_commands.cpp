#include <CLI/CLI.hpp>

#include "app/controls.h"
#include "app/requests.h"
#include "app/views.h"
#include "base/format.h"
#include "cli/command_set.h"
#include "cli/json_output.h"
#include "cli/run_text.h"
#include "cli/schedule_text.h"

namespace millrace::cli {
namespace {

constexpr int kMostSlotsShown = 100'000;

struct Arguments {
  std::string name;
  int next = 5;
};

app::TransferSummary summary_of(app::Workspace& workspace, const std::string& transfer) {
  return app::summaries_of(workspace, app::select_transfers(workspace.definitions(), {transfer})).front();
}

Exit schedule(Session& session, const Arguments& typed) {
  app::Workspace& workspace = session.workspace();
  const app::TransferSummary summary = summary_of(workspace, typed.name);
  const auto slots = app::next_runs(workspace, typed.name, typed.next);
  if (session.wants_json()) {
    print_json(app::view(slots));
  } else {
    print_slots(std::cout, summary, slots);
  }
  print_pause(std::cerr, summary);
  if (!slots.empty()) note_absent_server(std::cerr, workspace);
  return Exit::success;
}

Exit report_change(Session& session, const std::string& transfer, std::string_view what) {
  const app::TransferSummary summary = summary_of(session.workspace(), transfer);
  if (session.wants_json()) {
    print_json(app::view(summary));
    return Exit::success;
  }
  std::cout << printable(formatted("{}: {}", transfer, what)) << '\n';
  print_activity(std::cout, summary, session.clock().now());
  if (summary.next_run) note_absent_server(std::cerr, session.workspace());
  return Exit::success;
}

Exit pause(Session& session, const Arguments& typed) {
  return report_change(session, typed.name, app::pause(session.workspace(), typed.name) ? "paused" : "paused already");
}

Exit resume(Session& session, const Arguments& typed) {
  return report_change(session, typed.name, app::resume(session.workspace(), typed.name) ? "resumed" : "not paused");
}

std::vector<std::string> cancel_by_name_or_id(app::Workspace& workspace, const std::string& name) {
  const bool is_run = find_named(workspace.definitions().transfers, name) == nullptr && !name.empty() &&
                      !workspace.state().runs("", to_lower(name), 1).empty();
  if (!is_run) return app::cancel_runs_of(workspace, name);
  const std::string id = app::find_run(workspace, name).id;
  return app::cancel_run(workspace, id) ? std::vector{id} : std::vector<std::string>();
}

Exit cancel(Session& session, const Arguments& typed) {
  // A run goes on while millrace.yaml is broken, so that must not keep anyone from stopping it.
  const bool has_state = std::filesystem::exists(session.folder() / ".millrace");
  const auto ids = cancel_by_name_or_id(has_state ? session.unchecked_workspace() : session.workspace(), typed.name);
  if (session.wants_json()) {
    print_json({{"cancelled", ids}});
    return Exit::success;
  }
  for (const std::string& id : ids) std::cout << formatted("Cancelled run {}.\n", short_id(id));
  if (ids.empty()) std::cout << "Nothing to cancel: it is neither queued nor running.\n";
  return Exit::success;
}

}  // namespace

void add_schedule_commands(CommandSet& commands) {
  const auto typed = std::make_shared<Arguments>();
  const auto add = [&](const std::string& name, const std::string& description,
                       Exit (*action)(Session&, const Arguments&)) -> CLI::App& {
    return commands.add(name, description, [typed, action](Session& session) { return action(session, *typed); });
  };

  auto& show = add("schedule", "Show a transfer's coming run times", schedule);
  show.add_option("transfer", typed->name)->required();
  show.add_option("--next", typed->next, "How many")->check(CLI::Range(1, kMostSlotsShown))->capture_default_str();
  add("pause", "Start no scheduled runs of a transfer", pause).add_option("transfer", typed->name)->required();
  add("resume", "Let a paused transfer run on schedule again", resume).add_option("transfer", typed->name)->required();
  add("cancel", "Stop a transfer's running and queued runs, or one run", cancel)
      .add_option("name", typed->name, "A transfer, or a run's id or the start of it")
      ->required();
}

}  // namespace millrace::cli
