#pragma once

#include <string>

namespace millrace::sandbox {

struct BigQueryOptions {
  int port = 0;  // A free one.
  std::string project = "sandbox-project";
  // Without a billing account there is no DML, and tables and partitions expire after 60 days.
  bool has_billing = true;
  // The limits per 10 seconds on a table's metadata updates and DML. The daily quotas always hold.
  bool limits_rates = false;
  // The reply that creates a job says RUNNING, so that a client has to poll. Otherwise it says how the job ended.
  bool needs_polling = true;
  bool log_requests = true;
  // Lower them to meet them sooner.
  int rows_per_page = 10'000;
  int table_modifications_per_day = 1'500;  // Also the loads per table.
  int partition_modifications_per_day = 30'000;
};

}  // namespace millrace::sandbox
