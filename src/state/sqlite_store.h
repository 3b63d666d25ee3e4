#pragma once

#include <filesystem>

#include "model/state_store.h"
#include "state/sqlite_history.h"
#include "state/sqlite_schedules.h"

namespace millrace::state {

// The state of a workspace on one machine: a SQLite file, and a lock file per transfer that the kernel frees when its
// holder dies. The methods are split by subject over store_runs.cpp and store_coverage.cpp.
class SqliteStore final : public StateStore {
 public:
  explicit SqliteStore(std::filesystem::path folder);

  std::unique_ptr<Lease> acquire(const std::string& transfer) override;
  void save_run(const Run& run) override;
  std::vector<Run> runs(const std::string& transfer, const std::string& id_prefix, int limit) override;
  RunHistory& history() override { return history_; }
  ScheduleStore& schedules() override { return schedules_; }
  std::vector<Attempt> attempts(const std::string& transfer) override;
  void begin_attempt(const Lease& lease, const Attempt& attempt) override;
  void finish_run(const Lease& lease, const Run& run, const std::vector<AttemptEnd>& ends) override;
  void block(const std::string& scope, Instant until) override;
  std::optional<Instant> blocked_until(const std::string& scope) override;

  Claims claims(const Target& target) override;
  void take_claims(const Lease& lease, const Target& target, const std::vector<ClaimRequest>& requests) override;
  std::vector<Part> parts(const std::string& transfer) override;
  void add_part(const Lease& lease, const Part& part) override;
  void remove_parts(const std::vector<std::string>& ids) override;
  std::map<std::string, std::vector<std::string>> part_ids() override;
  void begin_commit(const Lease& lease, const PendingCommit& commit) override;
  std::vector<PendingCommit> pending_commits(const Target& target) override;
  void confirm_commit(const PendingCommit& commit, const std::map<std::string, std::vector<Span>>& spans) override;
  void abandon_commit(const std::string& id) override;
  std::optional<std::string> last_commit(const Target& target) override;
  void void_coverage(const Target& target, const std::string& last_commit) override;

 private:
  void under_lease(const Lease& lease, const std::function<void()>& work);
  void require_holder(const Target& target, const std::string& account, const std::string& transfer);
  void overlay(const Target& target, const std::string& account, const Span& span);

  StateFiles files_;
  Database& database_ = files_.writer();
  SqliteHistory history_{files_};
  SqliteSchedules schedules_{files_};
};

}  // namespace millrace::state
