#pragma once

#include <optional>
#include <string>

#include "model/state_store.h"

// The warehouse is the truth about what was loaded. These bring the state in line with it.
namespace millrace::engine {

// Records what a commit covered.
void confirm(StateStore& state, const PendingCommit& commit, const Receipt& receipt);

// Finds out what became of the table's pending commits, given the lease of a run that has sent none itself.
// Those of other transfers that have not taken effect are left, as they may be under way.
void settle_pending_commits(StateStore& state, Warehouse& warehouse, const Target& target, const Lease& lease);

struct Inspection {
  StoredTable stored;
  // The state's last commit, if the table was dropped, changed or restored since. The coverage is then void.
  std::optional<std::string> lost_commit;
};

Inspection inspect(StateStore& state, Warehouse& warehouse, const Target& target);

}  // namespace millrace::engine
