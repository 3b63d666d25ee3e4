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

// Whether the claim's transfer was deleted or renamed.
bool is_orphan(const TableFacts& facts, const Claim& claim);

// Whether the transfer holds or inherits the claim and still selects the account, whether or not it can read it.
bool is_kept(const TableFacts& facts, const std::string& account, const Claim& claim);

// "millrace resync shop --table orders"
std::string resync_command(const TableFacts& facts);

}  // namespace millrace::plan
