#pragma once

#include "model/schedule_store.h"
#include "state/state_files.h"

namespace millrace::state {

class SqliteSchedules final : public ScheduleStore {
 public:
  explicit SqliteSchedules(StateFiles& files) : files_(files) {}

  void atomically(const std::function<void()>& work) override;
  Standing standing(const std::string& transfer) override;
  std::vector<Standing> standings() override;
  std::vector<Standing> due(Instant now) override;
  void save(const Standing& standing) override;
  void forget(const std::string& transfer) override;
  std::vector<Job> jobs(const std::string& transfer) override;
  void add_job(const Job& job) override;
  bool remove_job(const std::string& run_id) override;

 private:
  std::vector<Standing> select_standings(const std::string& clauses, Parameters parameters);

  StateFiles& files_;
};

}  // namespace millrace::state
