#pragma once

#include <string>
#include <vector>

#include "app/workspace.h"

// Turns schedules into queued runs. All that it knows is in the state, so a restart changes nothing.
namespace millrace::app {

// Brings the standings in line with the definitions and the clock: transfers that are new, edited, renamed or deleted.
// Returns those whose automatic pause has ended because their definitions or credentials changed.
std::vector<std::string> adopt_definitions(Workspace& workspace);

// Queues one run of each transfer that is due and moves it on to its next slot, in one step.
void queue_due_runs(Workspace& workspace);

}  // namespace millrace::app
