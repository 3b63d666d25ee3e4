#pragma once

#include <vector>

#include "cli/session.h"
#include "engine/run_transfer.h"

namespace millrace::cli {

Exit exit_for(RunStatus status);

// Runs the requests in turn, with progress, and prints each outcome. One that fails does not stop the next.
Exit run_all(Session& session, const std::vector<engine::RunRequest>& requests, engine::RunHooks hooks);

}  // namespace millrace::cli
