#include "engine/recovery.h"

#include "plan/coverage.h"

namespace millrace::engine {

void confirm(StateStore& state, const PendingCommit& commit, const Receipt& receipt) {
  std::map<std::string, std::vector<Span>> spans;
  for (const Part& part : commit.parts) spans[part.account].append_range(plan::spans_of(part, receipt));
  state.confirm_commit(commit, spans);
}

void settle_pending_commits(StateStore& state, Warehouse& warehouse, const Target& target, const Lease& lease) {
  for (const PendingCommit& commit : state.pending_commits(target)) {
    if (const auto receipt = warehouse.find_receipt(target.table, commit.id)) {
      confirm(state, commit, *receipt);
    } else if (commit.transfer == lease.transfer()) {
      state.abandon_commit(commit.id);
    }
  }
}

Inspection inspect(StateStore& state, Warehouse& warehouse, const Target& target) {
  // The state is read first: it never names a commit that the warehouse has yet to get.
  auto last_commit = state.last_commit(target);
  Inspection inspection{.stored = warehouse.describe(target.table)};
  if (last_commit && (inspection.stored.status != StoredTable::Status::intact ||
                      !warehouse.find_receipt(target.table, *last_commit))) {
    inspection.lost_commit = std::move(last_commit);
  }
  return inspection;
}

}  // namespace millrace::engine
