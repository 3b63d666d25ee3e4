#include <algorithm>

#include "app/requests.h"
#include "app/views.h"
#include "base/format.h"
#include "cli/commands.h"
#include "cli/json_output.h"
#include "cli/messages.h"
#include "cli/plan_text.h"
#include "cli/run_text.h"
#include "cli/sync_runner.h"
#include "cli/terminal.h"

namespace millrace::cli {
namespace {

// Prints each loss. Returns whether there was one.
bool show_losses(const engine::RunPlan& plan) {
  bool any = false;
  for (const auto& table : plan.tables) {
    for (const auto& loss : table.losses)
      std::cerr << printable(formatted("loss: {}: {}", table.table->key, loss)) << '\n';
    any = any || !table.losses.empty();
  }
  return any;
}

}  // namespace

Exit plan(Session& session, const Names& transfers, const Names& tables) {
  app::Workspace& workspace = session.workspace();
  std::vector<Exit> exits;
  Json plans = Json::array();
  for (const auto& request : app::make_requests(workspace.definitions(), transfers, tables, {}, {})) {
    app::require_ready(workspace.definitions(), request.transfer);
    const engine::RunPlan plan = engine::make_plan(workspace, request, session.clock().now(), nullptr);
    exits.push_back(exit_for(outcome_of(engine::expected_run({}, plan))));
    if (session.wants_json()) {
      plans.push_back(app::view(request.transfer, plan));
    } else {
      print_plan(std::cout, request.transfer, plan);
    }
  }
  if (session.wants_json()) print_json(plans);
  return combine(exits);
}

Exit sync(Session& session, const Names& transfers, const Names& tables) {
  const auto stop = stop_on_interrupt();
  return run_all(session, app::make_requests(session.workspace().definitions(), transfers, tables, {}, stop), {});
}

Exit resync(Session& session, const std::string& transfer, const Names& tables, const Intent& intent, bool confirmed) {
  const auto stop = stop_on_interrupt();
  const bool removes = intent.kind == Intent::Kind::remove;
  app::Workspace& workspace = session.workspace();
  const auto requests = app::make_requests(workspace.definitions(), {transfer}, tables, intent, stop);
  if (removes && !confirmed && !can_ask_user()) {
    app::require_ready(workspace.definitions(), requests.front().transfer);
    show_losses(engine::make_plan(workspace, requests.front(), session.clock().now(), nullptr));
    throw Error(ErrorKind::definition, "`--remove` replaces the stored rows, and there is no terminal to ask on",
                "add `--yes` to go ahead");
  }
  return run_all(session, requests, {.approve = [&](const engine::RunPlan& plan) {
                   const bool loses = show_losses(plan);
                   if (confirmed || plan.tables.empty() || !can_ask_user() || !(loses || removes)) return true;
                   return ask_user("Replace the stored rows?", stop);
                 }});
}

}  // namespace millrace::cli
