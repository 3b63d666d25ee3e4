#include "base/format.h"
#include "bigquery_test.h"

namespace millrace::sandbox::bigquery {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

using BigQueryJobs = BigQueryTest;

constexpr std::size_t kChunk = 262'144;
constexpr const char* kDeleteAll = "DELETE FROM ads WHERE true";

// Between one and two chunks long.
std::string large_file() {
  return parquet_of("SELECT md5(range::VARCHAR) AS account FROM range(12000)");
}

TEST_F(BigQueryJobs, ALoadMustHaveExactlyTheTablesTypes) {
  for (const char* columns : {"1 AS spend", "1.5::DOUBLE AS spend", "1::DECIMAL(38, 10) AS spend",
                              "'A'::BLOB AS account", "'2026-03-01' AS day", "'{}'::JSON AS account", "1 AS unknown"}) {
    EXPECT_EQ(reason_in(load(parquet_of(formatted("SELECT {}", columns)))), "invalid") << columns;
  }
  EXPECT_EQ(rows(), kSeeded);
  EXPECT_EQ(load(parquet_of("SELECT 'C' AS ACCOUNT"))["statistics"]["load"]["outputRows"], "1");
  EXPECT_THAT(rows("SELECT * FROM ads WHERE account = 'C'"), ElementsAre("C NULL NULL"));
  EXPECT_THAT(sandbox.jobs().back().partitions_touched, ElementsAre("__NULL__"));

  sandbox.run_sql("d", "CREATE OR REPLACE TABLE ads (moment TIMESTAMP, id STRING)");
  EXPECT_EQ(reason_in(load(parquet_of("SELECT '2026-03-01'::TIMESTAMP_NS AS moment"))), "invalid");
  EXPECT_EQ(reason_in(load(parquet_of("SELECT '2026-03-01'::TIMESTAMPTZ AS moment"))), "none");
  sandbox.run_sql("d", "CREATE OR REPLACE TABLE ads (id STRING NOT NULL)");
  EXPECT_EQ(reason_in(load(parquet_of("SELECT 'x' AS id"))), "invalid");
  sandbox.run_sql("d", "DROP TABLE ads");
  EXPECT_EQ(reason_in(load(parquet_of(kOneRow))), "notFound");
}

TEST_F(BigQueryJobs, OnlyTruncatingTheDataKeepsTheSchema) {
  json schema = table()["schema"];
  schema["fields"][2]["policyTags"]["names"] = {"secret"};
  call("PATCH", kAds, {{"schema", schema}});
  EXPECT_EQ(reason_in(load(parquet_of(kOneRow), "WRITE_EMPTY")), "duplicate");

  load(parquet_of(kOneRow + " LIMIT 0"), "WRITE_TRUNCATE_DATA");
  EXPECT_THAT(rows(), IsEmpty());
  EXPECT_EQ(table()["schema"], schema);

  load(parquet_of(kOneRow), "WRITE_TRUNCATE");
  EXPECT_THAT(rows(), ElementsAre("C 2026-03-09 9"));
  EXPECT_EQ(table()["schema"]["fields"][2], R"({"name":"spend","type":"NUMERIC","mode":"NULLABLE"})"_json);
}

TEST_F(BigQueryJobs, AResumableUploadSurvivesShortChunksAndAnOutage) {
  const auto file = large_file();
  const auto session = start_upload(load_job("large"));
  const auto send = [&](std::size_t first, std::size_t end) {
    return put(session, formatted("{}-{}/{}", first, end - 1, file.size()), file.substr(first, end - first));
  };
  EXPECT_EQ(send(0, 1000).status, 400);
  EXPECT_EQ(send(kChunk, file.size()).status, 400);
  sandbox.add_fault(ShortChunk{}, {.times = 1});
  sandbox.add_fault(ShortChunk{43}, {.times = 1});
  EXPECT_FALSE(send(0, kChunk).headers.contains("Range"));
  EXPECT_EQ(send(0, kChunk).headers["Range"], "bytes=0-42");

  sandbox.on_request([&](const Request&) { sandbox.go_down(); });
  EXPECT_EQ(send(43, file.size()).status, 0);
  sandbox.on_request({});
  EXPECT_EQ(call("GET", kAds).status, 0);
  sandbox.come_up();
  const auto probe = formatted("*/{}", file.size());
  EXPECT_EQ(put(session, probe).headers["Range"], "bytes=0-42");

  EXPECT_EQ(send(43, file.size()).body()["status"]["state"], "RUNNING");
  EXPECT_EQ(put(session, probe).body()["statistics"]["load"]["outputRows"], "12000");
  EXPECT_EQ(sandbox.requests().back().job_id, "large");
  EXPECT_THAT(sandbox.jobs(), SizeIs(1));
}

TEST_F(BigQueryJobs, ADeadSessionStaysDeadAndLeavesItsJobIdFree) {
  const auto session = start_upload(load_job("again"));
  sandbox.add_fault(DeadSession{410}, {.times = 1});
  EXPECT_EQ(put(session, "*/9").status, 410);
  EXPECT_EQ(put(session, "*/9").status, 410);
  EXPECT_EQ(reason_in(upload(load_job("again"), parquet_of(kOneRow))), "none");
}

TEST_F(BigQueryJobs, AnIdIsUsedOnceAndFoundOnlyInItsLocation) {
  sandbox.add_fault(FailJob{"internalError"}, {.times = 1});
  EXPECT_EQ(reason_in(call("POST", "jobs", query_job("once", kDeleteAll))), "none");
  EXPECT_EQ(reason_in(get_job("once")), "internalError");
  EXPECT_EQ(get_job("once")["configuration"]["query"]["query"], kDeleteAll);
  EXPECT_EQ(call("POST", "jobs", query_job("once", kDeleteAll)).status, 409);
  EXPECT_EQ(reason_in(upload(load_job("once"), parquet_of(kOneRow))), "duplicate");
  EXPECT_EQ(call("POST", "jobs", query_job("not.an.id", kDeleteAll)).status, 400);
  EXPECT_EQ(call("GET", "jobs/once").status, 404);
  EXPECT_EQ(call("GET", "jobs/once?location=US").status, 404);

  json job = query_job("elsewhere", kDeleteAll);
  job["jobReference"]["location"] = "US";
  call("POST", "jobs", job);
  EXPECT_EQ(reason_in(call("GET", "jobs/elsewhere")), "notFound");
  job = query_job("legacy", kDeleteAll);
  job["configuration"]["query"].erase("useLegacySql");
  EXPECT_EQ(call("POST", "jobs", job).status, 400);
  EXPECT_EQ(rows(), kSeeded);
}

TEST_F(BigQueryJobs, ARequestTakesEffectOnlyIfItsReplyIsWhatWasLost) {
  for (const Fault& fault : std::vector<Fault>{DropConnection{}, HtmlPage{502}, ApiError{403, "rateLimitExceeded"}}) {
    sandbox.add_fault(fault, {.times = 1});
    EXPECT_NE(call("POST", "jobs", query_job("q", kDeleteAll)).status, 200);
  }
  EXPECT_EQ(rows(), kSeeded);
  sandbox.add_fault(LoseReply{}, {.endpoint = Endpoint::insert_job});
  EXPECT_EQ(call("POST", "jobs", query_job("q", kDeleteAll)).status, 0);
  EXPECT_THAT(rows(), IsEmpty());
  EXPECT_EQ(get_job("q")["status"]["state"], "DONE");
}

TEST_F(BigQueryJobs, AHeldJobTakesEffectWhenItFinishes) {
  sandbox.add_fault(HoldJob{1, "PENDING"}, {.times = 1});
  sandbox.add_fault(HoldJob{});
  for (const auto& [id, spend] : {std::pair{"polled", "1"}, {"cancelled", "2.5"}, {"released", "3"}}) {
    call("POST", "jobs", query_job(id, formatted("DELETE FROM ads WHERE spend = {}", spend)));
  }
  EXPECT_EQ(get_job("polled")["status"]["state"], "PENDING");
  EXPECT_EQ(call("GET", formatted("queries/released?location={}", kRegion)).body()["jobComplete"], false);
  EXPECT_EQ(rows(), kSeeded);
  EXPECT_EQ(get_job("polled")["status"]["state"], "DONE");
  call("POST", formatted("jobs/cancelled/cancel?location={}", kRegion));
  sandbox.release_jobs();
  EXPECT_EQ(reason_in(get_job("cancelled")), "stopped");
  EXPECT_THAT(rows(), ElementsAre("A 2026-03-02 2.5"));
}

}  // namespace
}  // namespace millrace::sandbox::bigquery
