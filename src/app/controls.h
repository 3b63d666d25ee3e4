#pragma once

#include <string>
#include <vector>

#include "engine/environment.h"
#include "model/run_history.h"

// What users do to schedules and runs. It all goes through the state, so it works from any process, with or without a
// server; a server follows within a second. A wrong name is Error(definition).
namespace millrace::app {

// No scheduled run starts until `resume`. One that is running goes on, and syncs by hand still work. It turns an
// automatic pause into the user's own. False if the user had paused it already.
bool pause(engine::Environment& environment, const std::string& transfer);

// Lifts either kind of pause. One run follows at once if the pause was automatic or a run fell due during it. False if
// it was not paused.
bool resume(engine::Environment& environment, const std::string& transfer);

// For after a connection was given new credentials: resumes its transfers that were paused automatically over
// credentials or permissions, and returns their names.
std::vector<std::string> resume_after_reconnect(engine::Environment& environment, const std::string& connection);

// A queued run is cancelled on return; a running one, in whatever process, stops soon after. False if it had ended, or
// if there is no run with exactly that id.
bool cancel_run(engine::Environment& environment, const std::string& run_id);

// Cancels the transfer's queued and running runs, and returns their ids.
std::vector<std::string> cancel_runs_of(engine::Environment& environment, const std::string& transfer);

// The schedule's next instants, paused or not. None for a manual transfer.
std::vector<Instant> next_runs(engine::Environment& environment, const std::string& transfer, int count);

// By its id, or enough of the start of it to tell it from all others.
Run find_run(engine::Environment& environment, const std::string& id);

}  // namespace millrace::app
