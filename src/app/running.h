#pragma once

#include <optional>

#include "app/workspace.h"
#include "engine/run_transfer.h"

// The one way by which every run goes, whether the server or the command line starts it.
namespace millrace::app {

struct RunOutcome {
  Run run;
  std::optional<Diagnostic> paused_for;  // Set if this run made the transfer pause.
  bool resumed = false;                  // It ended an automatic pause.
  Diagnostics warnings;                  // About what could not be done after it.
};

// engine::run_transfer, which `cancel_run` can then stop from any process, followed by `conclude_run`.
RunOutcome perform_run(Workspace& workspace, const engine::RunRequest& request, const engine::RunHooks& hooks,
                       engine::RunLabel label = {});

// Applies auto-pause, notes what to notify of, and trims the history. It sends nothing, and does not throw.
RunOutcome conclude_run(Workspace& workspace, Run run);

}  // namespace millrace::app
