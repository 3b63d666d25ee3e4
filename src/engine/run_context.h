#pragma once

#include <string>

#include "engine/environment.h"
#include "engine/journal.h"
#include "engine/planner.h"
#include "engine/spool.h"

namespace millrace::engine {

// What the stages of one run share. Nothing in it changes but the journal.
struct RunContext {
  Environment& environment;
  const RunRequest& request;
  const RunPlan& plan;
  const Lease& lease;
  const Spool& spool;
  Journal& journal;
  std::string run_id;
};

}  // namespace millrace::engine
