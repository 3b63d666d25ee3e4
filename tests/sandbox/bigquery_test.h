#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "graph_client.h"
#include "sandbox/bigquery/bigquery_sandbox.h"

namespace millrace::sandbox::bigquery {

using Lines = std::vector<std::string>;

inline const std::string kApi = "/bigquery/v2/projects/sandbox-project/";
inline const std::string kUploads = "/upload/bigquery/v2/projects/sandbox-project/jobs";
inline const std::string kTables = "datasets/d/tables";
inline const std::string kAds = "datasets/d/tables/ads";
inline constexpr const char* kRegion = "europe-west1";

// The reason of an HTTP error or of a failed job; "none" if there is neither.
std::string reason_in(const json& reply);
std::string reason_in(const Answer& answer);

json table_reference(const std::string& table);
json query_job(const std::string& id, const std::string& sql);
json load_job(const std::string& id, const std::string& disposition = "WRITE_APPEND");

// The rows of a query in DuckDB's SQL.
std::string parquet_of(const std::string& query);

// The dataset `d` has the table `ads` (account, day, spend), partitioned by day, with three rows.
class BigQueryTest : public ::testing::Test {
 public:
  explicit BigQueryTest(const BigQueryOptions& options = {});

  // A path with no leading slash is below the project.
  Answer call(const std::string& method, const std::string& path, const json& body = {}, const TextMap& headers = {});
  json get_job(const std::string& id);
  // These return the job when it is done, or the HTTP error.
  json query(const std::string& sql);
  json load(const std::string& file, const std::string& disposition = "WRITE_APPEND");
  json upload(const json& job, const std::string& file);

  // Returns the path of the session.
  std::string start_upload(const json& job);
  Answer put(const std::string& session, const std::string& range, const std::string& bytes = {});

  // As the owner sees them: sorted, with the values of a row joined by spaces.
  Lines rows(const std::string& sql = "SELECT * FROM ads");
  json table(const std::string& name = "ads") const;
  // Moves the clock, and gets a token that is good then.
  void advance(Duration duration);

  testing::FakeClock clock{"2026-03-16T14:00:00Z"};
  BigQuerySandbox sandbox;
  GraphClient client{sandbox.url()};
  std::string token = sandbox.google().issue_token();

 private:
  int jobs_made_ = 0;
};

inline const Lines kSeeded{"A 2026-03-01 1", "A 2026-03-02 2.5", "B 2026-03-02 3"};
inline const std::string kOneRow = "SELECT 'C' AS account, DATE '2026-03-09' AS day, 9::DECIMAL(38, 9) AS spend";

}  // namespace millrace::sandbox::bigquery
