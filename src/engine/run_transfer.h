#pragma once

#include <functional>

#include "engine/environment.h"
#include "engine/journal.h"
#include "engine/planner.h"

namespace millrace::engine {

struct RunHooks {
  // Sees the plan before anything is fetched or changed. Returning false cancels the run.
  std::function<bool(const RunPlan&)> approve = [](const RunPlan&) { return true; };
  ProgressListener progress = [](const std::vector<TableProgress>&) {};
};

// Plans, fetches and loads, and records the run. Failures on the way are in the result. Throws Error(conflict) if the
// transfer is running already, and Error(storage) if the run cannot be recorded.
Run run_transfer(Environment& environment, const RunRequest& request, const RunHooks& hooks);

}  // namespace millrace::engine
