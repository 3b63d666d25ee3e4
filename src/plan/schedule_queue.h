#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "model/definitions.h"
#include "model/schedule_store.h"

// Which queued runs start, so that neither kind of run can starve the other. Long runs never get the last worker.
// Routine runs may take them all, but one that goes on and on counts as long, and then a long run gives way.
namespace millrace::plan {

struct WaitingJob {
  const Job& job;
  const Schedule& schedule;
};

struct RunningJob {
  const Job& job;
  Instant since;
  bool is_stopping = false;
};

// As places in the lists that were given.
struct QueueMoves {
  std::vector<std::size_t> start;
  std::optional<std::size_t> give_way;
};

// With a single worker, one routine run may go beside a long one.
QueueMoves plan_queue(const std::vector<WaitingJob>& waiting, const std::vector<RunningJob>& running, int workers,
                      Instant now);

// Whether a job is worth another run after so many have died with their process. One that brings the server down must
// not do so for ever.
bool may_carry_on(int crashes);

}  // namespace millrace::plan
