#pragma once

#include <vector>

#include "model/platform.h"

namespace millrace::meta_ads {

// See Platform::resolve.
Query resolve_table(const TableDefinition& table, std::vector<TableProblem>& problems);

}  // namespace millrace::meta_ads
