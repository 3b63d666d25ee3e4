#pragma once

#include <string>

#include "sandbox/bigquery/project/project.h"

namespace millrace::sandbox::bigquery {

struct Load {
  Table table;  // Its name, and whatever of schema, partitioning and clustering the job states.
  std::string disposition;
  bool may_create = true;
  bool may_add_fields = false;
  bool may_relax_fields = false;
  Body parquet;
};

// Takes effect whole, or throws Refusal and changes nothing.
void run_load(Project& project, const Load& load, JobRecord& record);

}  // namespace millrace::sandbox::bigquery
