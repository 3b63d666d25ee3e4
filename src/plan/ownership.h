#pragma once

#include <optional>
#include <string>

#include "plan/table_plan.h"

namespace millrace::plan {

// Why the transfer may not write this account, if it may not: another transfer holds it, or its rows would be doubled
// or destroyed by a change of mode or aggregation.
std::optional<Diagnostic> refusal(const TableFacts& facts, const Intent& intent, const RunAccount& account);

// Whether the user took an account out of the transfer that claimed it, as opposed to its vanishing from the platform.
bool is_deselected(const Definitions& definitions, const TransferDefinition& transfer, const std::string& account,
                   const Claim& claim);

// "millrace resync shop --table orders"
std::string resync_command(const TableFacts& facts);

}  // namespace millrace::plan
