#pragma once

#include "engine/run_context.h"

namespace millrace::engine {

// One piece of one table.
struct Task {
  std::size_t table = 0;
  const plan::AccountPlan* account = nullptr;
  DayRange days;
};

// Reads the piece from its source and seals it in the spool, or throws and leaves nothing there.
Part fetch_piece(const RunContext& context, const Task& task);

}  // namespace millrace::engine
