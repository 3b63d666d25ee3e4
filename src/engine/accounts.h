#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/environment.h"
#include "plan/table_plan.h"

namespace millrace::engine {

// The transfer's accounts as its connections show them now.
struct ResolvedAccounts {
  std::vector<plan::RunAccount> readable;
  std::map<std::string, Diagnostic> unreadable;  // Shown, but in a state that no table can use.
  std::map<std::string, Diagnostic> unlisted;    // By connection: why its accounts could not be listed.
  Diagnostics diagnostics;                       // Errors that concern no one account.
};

// An account that several connections show is read through the first.
ResolvedAccounts resolve_accounts(Environment& environment, const TransferDefinition& transfer, Instant now,
                                  const std::stop_token& stop);

// Says which accounts the table should have and cannot get.
void report_absent_accounts(const plan::TableFacts& facts, const ResolvedAccounts& accounts, plan::TablePlan& plan);

}  // namespace millrace::engine
