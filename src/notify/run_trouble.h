#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/run.h"
#include "notify/message.h"

namespace millrace::notify {

// What went wrong in a run, and what did not.
struct RunTrouble {
  std::vector<Problem> problems;
  std::set<std::string> failed_tables;   // For another reason than lost access.
  std::set<std::string> lost_accounts;   // The platform refuses them, or no longer shows them.
  std::set<std::string> sound_accounts;  // Read, for at least one table, and lost for none.
};

RunTrouble trouble_of(const Run& run);

}  // namespace millrace::notify
