#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "sandbox/meta/insights/report.h"

namespace millrace::sandbox::meta {

// An async report. Its rows are those of the moment when it was started.
struct Job {
  std::string id;
  Request origin;
  Report report;
  JobFault course;

  // The body of a reply to a poll.
  [[nodiscard]] std::string status(const Request& poll) const;
  [[nodiscard]] bool is_complete(Instant now) const;
};

// Thread-safe.
class Jobs {
 public:
  // Returns the job's id.
  std::string start(const Request& request, Report report, const JobFault& course);
  // Null if there is none, or it has expired.
  [[nodiscard]] std::shared_ptr<const Job> find(const std::string& id, Instant now) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Job>> jobs_;
  std::map<std::pair<std::string, Day>, int> old_reach_jobs_;  // By account and day.
};

Names job_field_names();

}  // namespace millrace::sandbox::meta
