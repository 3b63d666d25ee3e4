#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/coverage.h"
#include "model/destination.h"
#include "model/quota_ledger.h"
#include "model/run.h"

namespace millrace {

class RunHistory;
class ScheduleStore;

// The right to run a transfer, until this is destroyed or the process dies.
class Lease {
 public:
  virtual ~Lease() = default;

  [[nodiscard]] virtual const std::string& transfer() const = 0;
  [[nodiscard]] virtual const Fence& fence() const = 0;
};

// A run began on a table and has not seen it through. The next one carries on from there.
struct Attempt {
  Target target;
  std::string run_id;
  Intent intent;
  std::string definition;             // A fingerprint of the table that the intent was given for.
  std::vector<std::string> accounts;  // Those that it was given for.
  // As a run that dies leaves them. One that ends by itself says otherwise.
  bool owed = true;         // The next sync takes on the intent.
  bool interrupted = true;  // The next sync stands in for this run, so it need not fetch what this one loaded.

  bool operator==(const Attempt&) const = default;
};

// How a run leaves a table that it began. With nothing to carry on, the table's attempts are forgotten.
struct AttemptEnd {
  Target target;
  bool carries_on = false;
  bool owed = false;
  bool interrupted = false;
};

// A commit that is about to be sent, or was sent with an outcome that the state has not recorded.
struct PendingCommit {
  std::string id;
  std::string transfer;
  Target target;
  std::vector<Part> parts;
  bool whole_accounts = false;  // The parts replace all that was covered of their accounts.
  std::vector<std::string> dropped_accounts;

  bool operator==(const PendingCommit&) const = default;
};

struct ClaimRequest {
  std::string account;
  std::string connection;
  Day start;
  std::string expected_holder;  // Who held it when the run was planned; empty for nobody.
};

// What Millrace remembers between runs. Each method is atomic, durable on return, and safe to call from any thread or
// process. Those that take a lease throw Error(conflict) if it has been superseded.
class StateStore : public QuotaLedger {
 public:
  // Null if a live run holds the transfer. Runs of the transfer that died are recorded as failed.
  virtual std::unique_ptr<Lease> acquire(const std::string& transfer) = 0;

  virtual void save_run(const Run& run) = 0;
  // Newest first. An empty transfer or prefix matches all. A run whose process died is given as failed.
  virtual std::vector<Run> runs(const std::string& transfer, const std::string& id_prefix, int limit) = 0;

  // Further parts of the same state, which live as long as this.
  virtual RunHistory& history() = 0;
  virtual ScheduleStore& schedules() = 0;

  // Oldest first.
  virtual std::vector<Attempt> attempts(const std::string& transfer) = 0;
  virtual void begin_attempt(const Lease& lease, const Attempt& attempt) = 0;
  virtual void finish_run(const Lease& lease, const Run& run, const std::vector<AttemptEnd>& ends) = 0;

  virtual Claims claims(const Target& target) = 0;
  // All or none: throws Error(conflict) if another transfer got one first. A claim's start only moves earlier.
  // Parts that a previous holder left are forgotten, as they would go over newer rows if the claim passed back.
  virtual void take_claims(const Lease& lease, const Target& target, const std::vector<ClaimRequest>& requests) = 0;

  // The transfer's parts that are in no pending commit.
  virtual std::vector<Part> parts(const std::string& transfer) = 0;
  virtual void add_part(const Lease& lease, const Part& part) = 0;
  virtual void remove_parts(const std::vector<std::string>& ids) = 0;
  // Every transfer that ever ran, and the ids of its parts, those in pending commits too.
  virtual std::map<std::string, std::vector<std::string>> part_ids() = 0;

  // Throws Error(conflict) if an account's claim has passed to another transfer.
  virtual void begin_commit(const Lease& lease, const PendingCommit& commit) = 0;
  virtual std::vector<PendingCommit> pending_commits(const Target& target) = 0;
  // Lays `spans` (by account) over the coverage and forgets the commit and its parts. A second call does nothing.
  virtual void confirm_commit(const PendingCommit& commit, const std::map<std::string, std::vector<Span>>& spans) = 0;
  // Forgets a commit that did not happen. Its parts stay.
  virtual void abandon_commit(const std::string& id) = 0;

  virtual std::optional<std::string> last_commit(const Target& target) = 0;
  // Forgets all spans of the table, unless a commit has followed `last_commit`. Claims stay.
  virtual void void_coverage(const Target& target, const std::string& last_commit) = 0;
};

}  // namespace millrace
