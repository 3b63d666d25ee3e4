#pragma once

#include <optional>
#include <string>

#include "sandbox/bigquery/faults.h"
#include "sandbox/bigquery/project/project.h"

// The life of a job. It runs at once unless it is held, and takes effect only when it finishes.
namespace millrace::sandbox::bigquery {

struct JobFaults {
  std::optional<FailJob> failure;
  std::optional<HoldJob> hold;
};

// Throws Refusal for an id that is malformed or taken.
void check_new_job(const Project& project, const Job& job);
const Job& submit(Project& project, Job job, const JobFaults& faults);

// Outside the US and the EU, a job is found only with its location.
const Job& find_job(const Project& project, const std::string& id, const std::string& location);
const Job& poll(Project& project, const Job& job);
const Job& cancel(Project& project, const Job& job);
void release_held_jobs(Project& project);

}  // namespace millrace::sandbox::bigquery
