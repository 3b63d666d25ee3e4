#pragma once

#include <string>

#include "sandbox/bigquery/project/project.h"

namespace millrace::sandbox::bigquery {

// The job that a body of JSON asks for, ready to be submitted. `upload` is null for jobs.insert. Throws Refusal for
// what BigQuery refuses before there is a job.
Job read_job(Project& project, const std::string& body, const Body& upload);

// Fills in the job id, table, SQL and dry run of a request whose body is a job or a table, as far as it can be read.
void label_from_body(Request& request, const std::string& body);

}  // namespace millrace::sandbox::bigquery
