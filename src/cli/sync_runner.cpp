#include "cli/sync_runner.h"

#include <thread>

#include "app/connections.h"
#include "app/notifications.h"
#include "app/requests.h"
#include "app/running.h"
#include "cli/json_output.h"
#include "cli/messages.h"
#include "cli/run_text.h"

namespace millrace::cli {

namespace {

void learn_expiries(const std::stop_token& stop, app::Workspace& workspace,
                    const std::vector<engine::RunRequest>& requests) {
  for (const auto& request : requests) {
    for (const std::string& connection : request.transfer.connections) app::learn_expiry(workspace, connection, stop);
  }
}

}  // namespace

Exit exit_for(RunStatus status) {
  if (status == RunStatus::success) return Exit::success;
  return status == RunStatus::partial_success ? Exit::partial_success : Exit::failed;
}

Exit run_all(Session& session, const std::vector<engine::RunRequest>& requests, engine::RunHooks hooks) {
  app::Workspace& workspace = session.workspace();
  // Beside the runs, which never wait for it.
  const std::jthread learning(learn_expiries, std::ref(workspace), std::cref(requests));
  std::vector<Exit> exits;
  Json runs = Json::array();
  for (const auto& request : requests) {
    const std::string& transfer = request.transfer.name;
    hooks.progress = [&](const auto& tables) { session.progress().update(transfer, tables); };
    bool is_ready = false;
    hooks.begin = [&] {
      app::require_ready(workspace.definitions(), request.transfer);
      is_ready = true;
    };
    try {
      throw_if_stopped(request.stop);
      const app::RunOutcome outcome = app::perform_run(workspace, request, hooks);
      const Run& run = outcome.run;
      session.progress().clear();
      if (!session.wants_json()) print_run(std::cout, run, false);
      print_run_diagnostics(std::cerr, run);
      print_diagnostics(std::cerr, outcome.warnings, transfer);
      if (outcome.resumed) print_diagnostic(std::cerr, {Severity::note, "it is no longer paused"}, transfer);
      runs.push_back(run);
      exits.push_back(is_ready ? exit_for(run.status) : Exit::wrong_usage);
    } catch (const Error& error) {
      session.progress().clear();
      print_diagnostic(std::cerr, to_diagnostic(error), transfer);
      runs.push_back(Run{.transfer = transfer,
                         .status = RunStatus::failed,
                         .started_at = session.clock().now(),
                         .diagnostics = {to_diagnostic(error)}});
      exits.push_back(exit_for(error));
    }
  }
  if (session.wants_json()) print_json(runs);
  std::cout.flush();
  print_diagnostics(std::cerr, app::check_for_incidents(workspace));
  print_diagnostics(std::cerr, app::deliver_notifications(workspace, requests.front().stop));
  return combine(exits);
}

}  // namespace millrace::cli
