#pragma once

#include "model/run_history.h"
#include "state/state_files.h"

namespace millrace::state {

class SqliteHistory final : public RunHistory {
 public:
  explicit SqliteHistory(StateFiles& files) : files_(files) {}

  RunPage page(const RunFilter& filter) override;
  std::optional<RunSummary> find(const std::string& id) override;
  std::vector<RecentRuns> recent(const std::vector<std::string>& transfers) override;
  bool is_leased(const std::string& transfer) override;
  bool leave_queue(const Run& run) override;
  void request_cancel(const std::string& id) override;
  bool is_cancel_requested(const std::string& id) override;
  void give_up_resyncs(const std::string& transfer) override;
  std::vector<std::string> transfers() override;
  void prune(const std::string& transfer, Instant oldest, int count, bool keep_latest) override;
  void compact(Instant oldest) override;

  // For the methods of StateStore that concern runs.
  void save(const Run& run);
  std::vector<Run> whole_runs(const std::string& transfer, const std::string& id_prefix, int limit);
  // Records the run as dead, if it is still marked as running.
  void bury(const std::string& id);

 private:
  void bury_the_dead();
  std::optional<RunSummary> first_summary(std::string_view condition, const std::string& parameter);

  StateFiles& files_;
};

}  // namespace millrace::state
