#pragma once

#include <functional>

#include "engine/environment.h"
#include "engine/journal.h"
#include "engine/planner.h"

namespace millrace::engine {

struct RunHooks {
  // Called first, once the run is in the history. What it throws fails the run.
  std::function<void()> begin = [] {};
  // Sees the plan before anything is fetched or changed. Returning false cancels the run.
  std::function<bool(const RunPlan&)> approve = [](const RunPlan&) { return true; };
  ProgressListener progress = [](const std::vector<TableProgress>&) {};
};

// How a run is entered in the history.
struct RunLabel {
  std::string id;                 // A new one if empty.
  std::optional<RunType> queued;  // The type of the queued run with that id, which this run is to be.
  std::optional<Instant> scheduled_for;
  // Asked once the run has been stopped. A reason means that it is only interrupted, and that what it set out to do is
  // still owed.
  std::function<std::optional<Diagnostic>()> interruption = [] { return std::nullopt; };
};

// What a run with that intent would be if it were started now by hand.
RunType type_of_run(Environment& environment, const TransferDefinition& transfer, const Intent& intent);

// Plans, fetches and loads, and records the run. Failures on the way are in the result. Throws Error(conflict) if the
// transfer is running already, Error(cancelled) if the run is no longer queued, and Error(storage) if it cannot be
// recorded.
Run run_transfer(Environment& environment, const RunRequest& request, const RunHooks& hooks,
                 const RunLabel& label = {});

}  // namespace millrace::engine
