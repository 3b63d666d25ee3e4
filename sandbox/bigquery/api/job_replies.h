#pragma once

#include <string>
#include <vector>

#include "sandbox/bigquery/project/project.h"

namespace millrace::sandbox::bigquery {

// As jobs.get gives it.
std::string job_resource(const Project& project, const Job& job);
// As the call that created it does.
std::string new_job_resource(const Project& project, const Job& job);

// A page of jobs.getQueryResults. Throws Refusal if the job failed.
std::string query_results(const Project& project, const Job& job, const TextMap& params);

TextRows text_rows(const ResultSet& result);

std::string job_log(const std::vector<JobRecord>& records);

}  // namespace millrace::sandbox::bigquery
