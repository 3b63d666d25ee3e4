#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/environment.h"

namespace millrace::app {

struct AccountStatus {
  std::string account;
  std::optional<Instant> fetched_at;  // Of its newest rows.
  // For dated tables.
  DaySet settled;
  DaySet provisional;
  DaySet missing;   // Planned, and not loaded.
  DaySet outdated;  // Loaded under an older definition.
};

struct TableStatus {
  const TransferTable* table = nullptr;
  std::vector<AccountStatus> accounts;
};

struct TransferStatus {
  const TransferDefinition* transfer = nullptr;
  std::optional<Run> last_run;
  std::vector<TableStatus> tables;
};

// From the state alone: it needs neither the network nor the warehouse.
TransferStatus status_of(engine::Environment& environment, const TransferDefinition& transfer);

}  // namespace millrace::app
