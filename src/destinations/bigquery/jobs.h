#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "destinations/bigquery/dataset.h"

namespace millrace::bigquery {

// A job that has ended.
struct Job {
  Json resource;

  [[nodiscard]] std::string id() const { return text_at(resource, "/jobReference/jobId"); }
  // Whether it did what it was meant to. One that did not has changed nothing.
  [[nodiscard]] bool succeeded() const;
};

// Sends a job under the id that it was prepared with. Gives the job as it then is, or nothing if the id was taken.
using SendJob = std::function<std::optional<Json>()>;
using PrepareJob = std::function<SendJob(const std::string& id)>;

// BigQuery runs at most one job under an id. So a job whose reply was lost is sent again or looked up under the same
// id, and another id is taken only once that job is known to have failed.
class Jobs {
 public:
  Jobs(Api& api, const Dataset& dataset) : api_(api), dataset_(dataset) {}

  static std::string new_id();
  [[nodiscard]] Json resource_of(const std::string& id, Json configuration) const;
  PrepareJob query(const std::string& sql);

  Job send_and_wait(const std::string& id, const SendJob& send);
  // Tries new jobs while they fail for a passing reason, and throws Error otherwise.
  Job run(const PrepareJob& prepare);
  // After a job that failed: waits for the next try, or throws if another is pointless.
  void pause_or_give_up(const Job& failed, int tries);

  // Waits for the job, if there is one.
  std::optional<Job> find(const std::string& id);
  // Gives the job with that id. If there is none, spends the id on one that does nothing, so that none can follow.
  Job find_or_forestall(const std::string& id);

  // Asks what kind of statement this is, such as SELECT, without running it.
  std::string statement_type(const std::string& sql);

  std::int64_t take_bytes_billed() { return std::exchange(bytes_billed_, 0); }

 private:
  [[nodiscard]] Json configuration_of(const std::string& sql) const;
  Job wait_for(const std::string& id, std::optional<Json> known);

  Api& api_;
  const Dataset& dataset_;
  std::int64_t bytes_billed_ = 0;
};

}  // namespace millrace::bigquery
