#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/environment.h"
#include "model/run_history.h"
#include "model/schedule_store.h"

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

// All of a transfer's status but its coverage.
struct TransferSummary {
  const TransferDefinition* transfer = nullptr;
  const DestinationDefinition* destination = nullptr;
  std::optional<Pause> pause;
  // When a server next queues a run, or now if one is due. Unset while it is paused, and for a manual transfer.
  std::optional<Instant> next_run;
  RecentRuns runs;
};

struct TransferStatus {
  TransferSummary summary;
  std::vector<TableStatus> tables;
};

// These read the state alone, and wait for no run. The results point into the environment's definitions.
std::vector<TransferSummary> summaries_of(engine::Environment& environment,
                                          const std::vector<const TransferDefinition*>& transfers);
TransferStatus status_of(engine::Environment& environment, const TransferDefinition& transfer);

}  // namespace millrace::app
