#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/definitions.h"
#include "model/schema.h"
#include "model/state_store.h"
#include "plan/chunks.h"

namespace millrace::plan {

// An account that a run can read.
struct RunAccount {
  Account account;
  std::string connection;
  Day today;
};

// All that is known of a table before a run.
struct TableFacts {
  const Definitions& definitions;
  const TransferDefinition& transfer;
  const TransferTable& table;
  Instant now;
  Intent intent;
  const std::vector<RunAccount>& accounts;
  StoredTable stored;
  Claims claims;                  // With no spans if the warehouse no longer matches them.
  std::vector<Attempt> attempts;  // On this table, oldest first.
  std::vector<Part> parts;        // Sealed for this table, and still whole on disk.
};

// Days that a run needs, by why it needs them. The sets do not overlap.
struct NeededDays {
  DaySet history;    // The mode or the resync reads them whatever is stored.
  DaySet missing;    // Never loaded.
  DaySet window;     // In the refresh window.
  DaySet unsettled;  // Loaded before they were final.

  [[nodiscard]] DaySet all() const;
};

struct AccountPlan {
  RunAccount run_account;
  std::string definition;  // The fingerprint of its query.
  Day start;               // The earliest day planned.
  NeededDays needed;
  DaySet done;               // Needed, but an interrupted run has loaded them.
  std::vector<Part> reused;  // Needed, but waiting in the spool.
  DaySet to_fetch;
};

struct TablePlan {
  const TransferTable* table = nullptr;
  Target target;
  Intent intent;  // An ordinary sync takes on a resync that is owed.
  Migration migration;
  std::vector<AccountPlan> accounts;
  std::vector<ClaimRequest> claims;
  std::vector<Chunk> chunks;
  std::vector<std::string> dropped_accounts;
  std::map<std::string, Diagnostics> account_diagnostics;  // An account with an error here is not in `accounts`.
  Diagnostics diagnostics;                                 // With an error here, nothing is planned.
  std::vector<std::string> losses;                         // What the run deletes and will not put back.

  // Those that it writes or drops.
  [[nodiscard]] std::vector<std::string> account_ids() const;
  // Whether an account is published only when all of it has been fetched, in one commit at the end.
  [[nodiscard]] bool whole_accounts() const {
    return table->mode != Mode::incremental || intent.kind == Intent::Kind::remove;
  }
  [[nodiscard]] bool replaces_accounts() const {
    return table->mode == Mode::full_refresh || intent.kind == Intent::Kind::remove;
  }
};

Target target_of(const Definitions& definitions, const TransferDefinition& transfer, const TransferTable& table);

// Throws Error if the table as a whole cannot be synced.
TablePlan plan_table(const TableFacts& facts);

}  // namespace millrace::plan
