#pragma once

#include <ostream>
#include <vector>

#include "app/status.h"
#include "app/workspace.h"

namespace millrace::cli {

// Each in the destination's zone and in UTC.
void print_slots(std::ostream& out, const app::TransferSummary& summary, const std::vector<Instant>& slots);

// Indented lines, each only if there is something to say. A pause comes with its reason and fix.
void print_pause(std::ostream& out, const app::TransferSummary& summary);
// What is running and queued, and the next run.
void print_activity(std::ostream& out, const app::TransferSummary& summary, Instant now);

void note_absent_server(std::ostream& out, const app::Workspace& workspace);

}  // namespace millrace::cli
