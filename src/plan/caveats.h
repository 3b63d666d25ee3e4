#pragma once

#include "plan/table_plan.h"

namespace millrace::plan {

// Adds to a finished plan what its user should know: days that cannot be had, days under an older definition, missed
// snapshots, and what will be lost.
void add_caveats(const TableFacts& facts, TablePlan& plan);

}  // namespace millrace::plan
