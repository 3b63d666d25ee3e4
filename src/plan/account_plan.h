#pragma once

#include <vector>

#include "plan/table_plan.h"

namespace millrace::plan {

// Empty for an account that has no claim yet.
const std::vector<Span>& stored_spans(const TableFacts& facts, const std::string& account);

// Which days of one account the run needs, and which of those it must fetch.
AccountPlan plan_account(const TableFacts& facts, const TablePlan& table, const RunAccount& account);

// Whether what was fetched then is recent enough to stand in for a fetch now.
bool is_recent(const Origin& origin, Instant now);

}  // namespace millrace::plan
