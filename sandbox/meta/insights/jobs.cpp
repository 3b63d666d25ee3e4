#include "sandbox/meta/insights/jobs.h"

#include <algorithm>

#include "base/format.h"
#include "sandbox/kit/json_text.h"
#include "sandbox/meta/graph/refusal.h"

namespace millrace::sandbox::meta {
namespace {

constexpr std::size_t kFirstJobId = 6000000000001;
constexpr Days kJobLifetime{30};
constexpr int kOldReachJobsPerDay = 10;

struct Progress {
  std::string_view status;
  std::int64_t percent = 0;
};

Progress progress_of(const JobFault& course, Duration elapsed) {
  if (elapsed < course.duration) {
    const auto percent = std::max<std::int64_t>(elapsed * 100 / std::max(course.duration, Duration(1)), 0);
    if (percent == 0) return {"Job Not Started", 0};
    return {percent < 10 ? "Job Started" : "Job Running", percent};
  }
  switch (course.outcome) {
    case JobOutcome::completes: return {"Job Completed", 100};
    case JobOutcome::fails: return {"Job Failed", 0};
    case JobOutcome::skipped: return {"Job Skipped", 0};
    case JobOutcome::hangs: break;
  }
  return {"Job Running", 100};
}

std::string unix_time(Instant instant) {
  return std::to_string(std::chrono::floor<std::chrono::seconds>(instant).time_since_epoch().count());
}

// Values are JSON.
TextMap members_of(const Job& job, Instant now) {
  const auto [status, percent] = progress_of(job.course, now - job.origin.time);
  TextMap members{{"account_id", json_string(job.origin.account)},
                  {"time_ref", unix_time(job.origin.time)},
                  {"async_status", json_string(status)},
                  {"async_percent_completion", std::to_string(percent)},
                  {"is_running", status == "Job Running" ? "true" : "false"}};
  if (const auto& days = job.origin.days) {
    members["date_start"] = json_string(to_text(days->first));
    members["date_stop"] = json_string(to_text(days->last));
  }
  if (job.is_complete(now)) members["time_completed"] = unix_time(job.origin.time + job.course.duration);
  if (status == "Job Failed") {
    const auto& error = job.course.error;
    members["error_code"] = std::to_string(error.code);
    members["error_subcode"] = std::to_string(error.subcode);
    members["error_message"] = members["error_user_msg"] = json_string(error.message);
    members["error_user_title"] = json_string("Report failed");
  }
  return members;
}

}  // namespace

bool Job::is_complete(Instant now) const {
  return course.outcome == JobOutcome::completes && now - origin.time >= course.duration;
}

std::string Job::status(const Request& poll) const {
  const auto wanted = list_param(poll, "fields");
  for (const auto& name : wanted) {
    if (!std::ranges::contains(job_field_names(), name)) throw Refusal(unknown_field(name, "AdReportRun"));
  }
  std::string body = "{";
  for (const auto& [name, value] : members_of(*this, poll.time)) {
    if (wanted.empty() || std::ranges::contains(wanted, name)) body += formatted(R"("{}":{},)", name, value);
  }
  return body + formatted(R"("id":"{}"}})", id);
}

std::string Jobs::start(const Request& request, Report report, const JobFault& course) {
  const std::scoped_lock lock(mutex_);
  if (report.query.omits_reach && old_reach_jobs_[{request.account, report.moment.today}]++ < kOldReachJobsPerDay) {
    report.query.omits_reach = false;
  }
  auto id = std::to_string(kFirstJobId + jobs_.size());
  jobs_[id] = std::make_shared<const Job>(id, request, std::move(report), course);
  return id;
}

std::shared_ptr<const Job> Jobs::find(const std::string& id, Instant now) const {
  const std::scoped_lock lock(mutex_);
  const auto found = jobs_.find(id);
  return found == jobs_.end() || now > found->second->origin.time + kJobLifetime ? nullptr : found->second;
}

Names job_field_names() {
  return {"id",         "account_id",    "time_ref",      "time_completed",   "date_start",
          "date_stop",  "is_running",    "async_status",  "error_user_title", "async_percent_completion",
          "error_code", "error_subcode", "error_message", "error_user_msg"};
}

}  // namespace millrace::sandbox::meta
