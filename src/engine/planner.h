#pragma once

#include <vector>

#include "engine/environment.h"
#include "plan/table_plan.h"

namespace millrace::engine {

// All that a run will do, fixed by one reading of the clock.
struct RunPlan {
  Instant now;
  Diagnostics diagnostics;
  std::vector<plan::TablePlan> tables;
  std::int64_t bytes_billed = 0;  // For looking at the warehouse.
};

// Asks the platform for its accounts and the warehouse for its tables. Given the transfer's lease, it also mends the
// state after a crash or a change to the warehouse; without, it writes nothing.
RunPlan make_plan(Environment& environment, const RunRequest& request, Instant now, const Lease* lease);

// Gives the run a result for each planned table and account, with all that the plan has to say of them.
Run expected_run(Run run, const RunPlan& plan);

}  // namespace millrace::engine
