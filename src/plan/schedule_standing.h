#pragma once

#include "model/definitions.h"
#include "model/run_history.h"
#include "model/schedule_store.h"

// How a transfer's standing changes with time, edits and the outcome of its runs.
namespace millrace::plan {

// Sets when the transfer is next due, if it is new to the scheduler, its schedule or zone was edited, or the clock was
// set far back. A run that is due already stays due.
void follow_schedule(Standing& standing, const Schedule& schedule, const std::chrono::time_zone& zone, Instant now,
                     const RecentRuns& runs);

// Counts an ended run towards an automatic pause, or clears the count. `setup` is a fingerprint of the definitions and
// credentials that it had.
void count_outcome(Standing& standing, const Run& run, const std::string& setup);

// For when the cause of failures may be gone: clears the count and, unless the user paused the transfer, makes a run
// due at once. Returns whether that ended an automatic pause.
bool give_another_chance(Standing& standing, Instant now);

}  // namespace millrace::plan
