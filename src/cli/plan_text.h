#pragma once

#include <ostream>

#include "engine/planner.h"

namespace millrace::cli {

void print_plan(std::ostream& out, const TransferDefinition& transfer, const engine::RunPlan& plan);

}  // namespace millrace::cli
