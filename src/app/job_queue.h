#pragma once

#include <string>
#include <vector>

#include "engine/environment.h"
#include "model/run_history.h"
#include "model/schedule_store.h"

namespace millrace::app {

// The server's queue. It lives in the state, where each waiting job has a `queued` run. Methods that take a standing
// belong inside ScheduleStore::atomically, and leave saving it to the caller; the others are atomic by themselves.
class JobQueue {
 public:
  explicit JobQueue(engine::Environment& environment);

  // A whole sync that is waiting already stands in for it, so missed slots never pile up.
  void add_scheduled(const TransferDefinition& transfer, Instant slot);
  // See Scheduler::enqueue.
  std::string add_by_hand(const std::string& transfer, const std::vector<std::string>& tables, const Intent& intent);

  // Takes a job off once its run has ended, and queues a run to carry on if that one was interrupted.
  void settle(Job job, const RunSummary& run);

  // Cancels the waiting runs that a paused or missing transfer must not start. What its schedule called for stays due.
  void withdraw(Standing& standing);

  // See cancel_run.
  bool cancel(const std::string& run_id);

 private:
  [[nodiscard]] std::vector<Job> waiting(const std::string& transfer) const;
  [[nodiscard]] Job new_job(const TransferDefinition& transfer, const Intent& intent) const;
  [[nodiscard]] bool is_owed_by_next_sync(const Job& job) const;
  void add(const Job& job);
  void cancel_waiting(const Job& job, Diagnostics diagnostics);

  engine::Environment& environment_;
  StateStore& state_;
  ScheduleStore& store_;
  Instant now_;
};

}  // namespace millrace::app
