#pragma once

#include <optional>

#include "config/table.h"
#include "config/table_budget.h"
#include "model/definitions.h"

namespace millrace::config {

struct RefreshWindow {
  int days = 0;
  int line = 0;
};

std::optional<RefreshWindow> read_refresh_window(const Keys& keys, Findings& findings);

// What a transfer sets for all its tables.
struct TransferDefaults {
  const AccountSelection& accounts;
  std::optional<RefreshWindow> refresh_window;
};

// The table as the transfer loads it, still without its name. `overrides` is its entry under the transfer's `tables`,
// or null. Empty after a mistake, here or in the group.
std::optional<TransferTable> read_transfer_table(Table table, const Node* overrides, const TransferDefaults& defaults,
                                                 TableBudget& budget, Findings& findings);

}  // namespace millrace::config
