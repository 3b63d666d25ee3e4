#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "model/run.h"

namespace millrace {

// A run without its tables and accounts.
struct RunSummary {
  std::string id;
  std::string transfer;
  RunType type = RunType::manual;
  RunStatus status = RunStatus::running;
  Instant started_at;
  std::optional<Instant> finished_at;
  std::optional<Instant> scheduled_for;
  bool interrupted = false;
  Counts counts;
  std::int64_t bytes_billed = 0;
  std::int64_t errors = 0;
  std::int64_t warnings = 0;
  std::optional<Diagnostic> first_error;

  [[nodiscard]] bool is_queued() const { return status == RunStatus::queued; }
  [[nodiscard]] bool has_ended() const { return !is_queued() && status != RunStatus::running; }
  bool operator==(const RunSummary&) const = default;
};

RunSummary summary_of(const Run& run);
// Those of the run, then of each table and its accounts.
Diagnostics all_diagnostics(const Run& run);

struct RunFilter {
  std::string transfer;  // Empty for all.
  std::optional<RunStatus> status;
  std::optional<std::int64_t> cursor;  // The `next_cursor` of the page before.
  int limit = 50;
};

struct RunPage {
  std::vector<RunSummary> runs;             // Newest first.
  std::optional<std::int64_t> next_cursor;  // Unset on the last page.
};

// Of one transfer.
struct RecentRuns {
  std::vector<std::string> queued;  // Ids, oldest first.
  std::optional<RunSummary> running;
  std::optional<RunSummary> last_ended;
  std::optional<RunSummary> last_success;
};

// The record of runs, with the guarantees of StateStore. A run whose process died is given as failed and interrupted.
// Reading takes the same time however many runs there are, and waits for no writer.
class RunHistory {
 public:
  virtual ~RunHistory() = default;

  virtual RunPage page(const RunFilter& filter) = 0;
  // For the statuses that only few runs have at a time.
  std::vector<RunSummary> all_with(RunStatus status) {
    return page({.status = status, .limit = std::numeric_limits<int>::max()}).runs;
  }
  virtual std::optional<RunSummary> find(const std::string& id) = 0;
  // One entry for each of the transfers, in their order.
  virtual std::vector<RecentRuns> recent(const std::vector<std::string>& transfers) = 0;

  // Whether any process holds the transfer's lease.
  virtual bool is_leased(const std::string& transfer) = 0;
  // Replaces the queued run of that id and makes it the newest. False, with nothing changed, if it is not queued.
  virtual bool leave_queue(const Run& run) = 0;

  // A message to the process that has the run, which looks for it every so often.
  virtual void request_cancel(const std::string& id) = 0;
  virtual bool is_cancel_requested(const std::string& id) = 0;

  // Releases the transfer's next sync from finishing any resync that was left unfinished.
  virtual void give_up_resyncs(const std::string& transfer) = 0;

  // Every transfer that has a run.
  virtual std::vector<std::string> transfers() = 0;
  // Forgets the transfer's ended runs that started before `oldest` or are not among its newest `count`. With
  // `keep_latest`, its last ended run and its last success stay regardless. Coverage does not depend on any of them.
  virtual void prune(const std::string& transfer, Instant oldest, int count, bool keep_latest) = 0;
  // Drops the records that piled up before `oldest` and can make no difference to any later run: quota blocks that are
  // over, attempts that nothing refers to, and the borders between neighbouring settled spans of one definition.
  virtual void compact(Instant oldest) = 0;
};

}  // namespace millrace
