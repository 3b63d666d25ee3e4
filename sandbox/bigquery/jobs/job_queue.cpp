#include "sandbox/bigquery/jobs/job_queue.h"

#include <algorithm>

#include "base/format.h"

namespace millrace::sandbox::bigquery {
namespace {

constexpr std::size_t kMaxJobId = 1'024;

const Job& stored(const Project& project, const std::string& id) {
  return *project.state.jobs.at(id);
}

const Job& store(Project& project, Job job) {
  auto& slot = project.state.jobs[job.record.id];
  slot = std::make_shared<const Job>(std::move(job));
  return *slot;
}

void fail_with(Job& job, const Refusal& refusal) {
  job.work = [refusal](Project&, Job&) { throw Refusal(refusal); };
}

const Job& finish(Project& project, Job job) {
  try {
    const auto work = std::exchange(job.work, {});
    if (job.admit) job.admit(project);
    work(project, job);
  } catch (const Refusal& refusal) {
    const bool misnamed = job.record.kind == "load" && refusal.reason() == "invalidQuery";
    job.failure = misnamed ? invalid(refusal.what()) : refusal;
    job.record.error_reason = job.failure->reason();
    job.record.error_message = refusal.what();
  }
  job.record.state = "DONE";
  job.ended = project.now_millis();
  std::erase(project.state.held_jobs, job.record.id);
  return store(project, std::move(job));
}

}  // namespace

void check_new_job(const Project& project, const Job& job) {
  const auto& id = job.record.id;
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (id.empty() || id.size() > kMaxJobId || !std::ranges::all_of(id, is_allowed)) {
    throw invalid(
        formatted("Invalid job ID \"{}\". Job IDs must be alphanumeric (plus underscores and dashes) and must "
                  "be at most 1024 characters long.",
                  id));
  }
  if (project.state.jobs.contains(id))
    throw duplicate(formatted("Job {}:{}.{}", project.options.project, job.location, id));
}

const Job& submit(Project& project, Job job, const JobFaults& faults) {
  job.created = project.now_millis();
  project.state.job_log.push_back(job.record.id);
  if (faults.failure) fail_with(job, {400, faults.failure->reason, faults.failure->message});
  if (!faults.hold) return finish(project, std::move(job));
  job.record.state = faults.hold->state;
  job.polls_left = faults.hold->polls;
  project.state.held_jobs.push_back(job.record.id);
  return store(project, std::move(job));
}

const Job& find_job(const Project& project, const std::string& id, const std::string& location) {
  if (const auto found = project.state.jobs.find(id); found != project.state.jobs.end()) {
    const auto& home = found->second->location;
    if (location.empty() ? same_name(home, "US") || same_name(home, "EU") : same_name(home, location))
      return *found->second;
  }
  throw not_found(formatted("Job {}:{}", project.options.project, id));
}

const Job& poll(Project& project, const Job& job) {
  if (!job.work) return stored(project, job.record.id);
  if (job.polls_left == 0) return finish(project, job);
  Job later = job;
  --later.polls_left;
  return store(project, std::move(later));
}

const Job& cancel(Project& project, const Job& job) {
  if (!job.work) return stored(project, job.record.id);
  Job stopped = job;
  fail_with(stopped, {400, "stopped", "Job execution was cancelled: User requested cancellation"});
  return finish(project, std::move(stopped));
}

void release_held_jobs(Project& project) {
  while (!project.state.held_jobs.empty()) finish(project, stored(project, project.state.held_jobs.front()));
}

}  // namespace millrace::sandbox::bigquery
