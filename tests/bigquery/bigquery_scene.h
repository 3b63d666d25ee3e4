#pragma once

#include "harness/bigquery_warehouse.h"
#include "harness/matchers.h"

namespace millrace::testing {

namespace bq = sandbox::bigquery;

// A scene that loads into the double of BigQuery.
struct BigQueryScene : Scene {
  explicit BigQueryScene(int accounts = 2, int ads = 2, const sandbox::BigQueryOptions& options = {})
      : Scene(accounts, ads) {
    warehouse = std::make_unique<BigQueryWarehouse>(clock, options);
  }

  sandbox::BigQuerySandbox& server() { return static_cast<BigQueryWarehouse&>(*warehouse).server; }
  std::vector<std::string> tables() { return server().tables(BigQueryWarehouse::kDataset); }

  // Each job since the logs were cleared: its statement's type, or its load's disposition and whether that is staged.
  std::vector<std::string> jobs() {
    std::vector<std::string> kinds;
    for (const bq::JobRecord& job : server().jobs()) {
      kinds.push_back(job.kind != "load"              ? job.statement_type
                      : job.table.contains("staging") ? "staging"
                                                      : job.disposition);
    }
    return kinds;
  }

  Run sync_next_day() {
    pass_days(1);
    server().clear_logs();
    return sync();
  }

  std::int64_t data_calls() const { return std::ranges::count_if(meta.requests(), &meta::Request::is_data_call); }
};

inline bq::Match at(bq::Endpoint endpoint, int times = 1) {
  return {.endpoint = endpoint, .times = times};
}

inline bq::Match at_merge(int times = 1) {
  return {.endpoint = bq::Endpoint::insert_job,
          .when = [](const bq::Request& request) { return request.sql.starts_with("MERGE"); },
          .times = times};
}

}  // namespace millrace::testing
