#include "base/format.h"
#include "bigquery_test.h"

namespace millrace::sandbox::bigquery {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

using BigQueryTables = BigQueryTest;

json view_of(const std::string& sql) {
  return {{"view", {{"query", sql}, {"useLegacySql", false}}}};
}

json new_table(const char* changes = "{}") {
  json table{{"tableReference", table_reference("t")}};
  table["schema"]["fields"] = R"([{"name":"day","type":"DATE"},{"name":"share","type":"FLOAT64"}])"_json;
  table.merge_patch(json::parse(changes));
  return table;
}

TEST_F(BigQueryTables, RefusesTablesThatBigQueryWould) {
  for (const char* mistake : {
           R"({"tableReference":{"tableId":"a.b"}})",
           R"({"schema":{"fields":[{"name":"a","type":"VARCHAR"}]}})",
           R"({"schema":{"fields":[{"name":"7day","type":"DATE"}]}})",
           R"({"schema":{"fields":[{"name":"_partition_day","type":"DATE"}]}})",
           R"({"schema":{"fields":[{"name":"a","type":"DATE"},{"name":"A","type":"DATE"}]}})",
           R"({"timePartitioning":{"type":"DAY","field":"share"}})",
           R"({"timePartitioning":{"type":"WEEK","field":"day"}})",
           R"({"clustering":{"fields":["share"]}})",
           R"({"expirationTime":"1000"})",
           R"({"description":7})",
       }) {
    EXPECT_EQ(reason_in(call("POST", kTables, new_table(mistake))), "invalid") << mistake;
  }
  EXPECT_EQ(reason_in(call("POST", kTables, new_table(R"({"expiration_time":"1"})"))), "notImplemented");
  json wordy = new_table();
  wordy["schema"]["fields"][0]["description"] = std::string(1025, 'x');
  EXPECT_EQ(reason_in(call("POST", kTables, wordy)), "invalid");

  EXPECT_EQ(call("POST", kTables, new_table()).body()["schema"]["fields"][1]["type"], "FLOAT");
  EXPECT_EQ(call("POST", kTables, new_table()).status, 409);
  EXPECT_EQ(call("DELETE", kTables + "/t").status, 204);
  EXPECT_EQ(call("DELETE", kTables + "/t").status, 404);
}

TEST_F(BigQueryTables, APatchMayOnlyAddNullableColumns) {
  const json before = table();
  for (const char* change :
       {R"({"op":"remove","path":"/fields/2"})", R"({"op":"add","path":"/fields/2/type","value":"FLOAT"})",
        R"({"op":"add","path":"/fields/2/mode","value":"REQUIRED"})",
        R"({"op":"add","path":"/fields/-","value":{"name":"n","type":"DATE","mode":"REQUIRED"}})"}) {
    EXPECT_EQ(call("PATCH", kAds, {{"schema", before["schema"].patch(json::array({json::parse(change)}))}}).status, 400)
        << change;
  }
  EXPECT_EQ(call("PATCH", kAds, R"({"timePartitioning":{"type":"MONTH"}})").status, 400);

  json schema = before["schema"];
  schema["fields"].push_back({{"name", "clicks"}, {"type", "INT64"}});
  const TextMap etag{{"If-Match", before["etag"]}};
  EXPECT_EQ(call("PATCH", kAds, {{"schema", schema}, {"description", "Ads."}}, etag).body()["description"], "Ads.");
  EXPECT_EQ(reason_in(call("PATCH", kAds, {{"schema", schema}}, etag)), "conditionNotMet");
  EXPECT_FALSE(call("PATCH", kAds, {{"description", nullptr}}).body().contains("description"));
  EXPECT_THAT(rows("SELECT count(*), count(clicks) FROM ads"), ElementsAre("3 0"));
}

TEST_F(BigQueryTables, AViewKeepsItsTextUpTo256K) {
  json view = view_of("SELECT * FROM d.missing");
  view["tableReference"] = table_reference("v");
  EXPECT_EQ(call("POST", kTables, view).status, 404);
  view.update(view_of("SELECT 1 AS n"));
  EXPECT_EQ(call("POST", kTables, view).body()["type"], "VIEW");

  const auto text_of = [](std::size_t length) {
    return formatted("SELECT '{}'  AS text -- kept", std::string(length, 'x'));
  };
  EXPECT_EQ(call("PATCH", kTables + "/v", view_of(text_of(262'144))).status, 400);
  EXPECT_EQ(call("PATCH", kTables + "/v", R"({"view":{"query":"SELECT 2 AS n"}})").status, 400);
  EXPECT_EQ(call("PATCH", kTables + "/v", view_of(text_of(262'000))).body()["view"]["query"], text_of(262'000));
  EXPECT_THAT(rows("SELECT length(text) FROM v"), ElementsAre("262000"));
}

TEST_F(BigQueryTables, NewTablesInheritTheDatasetsExpirations) {
  call("PATCH", "datasets/d", R"({"defaultTableExpirationMs":"3600000","defaultPartitionExpirationMs":"172800000"})");
  sandbox.run_sql("d",
                  "CREATE TABLE plain (n INT64); CREATE TABLE rescued (n INT64);"
                  "CREATE TABLE dated (day DATE) PARTITION BY day; INSERT dated VALUES ('2026-03-01'), ('2026-03-16')");
  call("PATCH", kTables + "/rescued", {{"expirationTime", nullptr}});
  EXPECT_THAT(rows("SELECT * FROM dated"), ElementsAre("2026-03-16"));
  advance(Days(3));
  EXPECT_THAT(sandbox.tables("d"), ElementsAre("ads", "dated", "rescued"));
  EXPECT_THAT(rows("SELECT * FROM dated"), IsEmpty());
}

TEST_F(BigQueryTables, EachPermissionGuardsItsCalls) {
  const std::map<std::string, std::function<json()>> calls{
      {"datasets.create", [&] { return call("POST", "datasets", R"({"datasetReference":{"datasetId":"e"}})").body(); }},
      {"datasets.get", [&] { return call("GET", "datasets/d").body(); }},
      {"jobs.create", [&] { return query("SELECT 1"); }},
      {"tables.create", [&] { return call("POST", kTables, new_table()).body(); }},
      {"tables.delete", [&] { return query("DROP TABLE t"); }},
      {"tables.get", [&] { return call("GET", kAds).body(); }},
      {"tables.getData", [&] { return query("SELECT * FROM ads"); }},
      {"tables.update", [&] { return call("PATCH", kAds, "{}").body(); }},
      {"tables.updateData", [&] { return load(parquet_of(kOneRow)); }},
  };
  for (const auto& [permission, attempt] : calls) {
    sandbox.revoke("bigquery." + permission);
    EXPECT_EQ(reason_in(attempt()), "accessDenied") << permission;
    sandbox.revoke("bigquery." + permission, false);
    EXPECT_EQ(reason_in(attempt()), "none") << permission;
  }
}

TEST_F(BigQueryTables, ASnapshotBringsBackRowsMetadataAndJobIds) {
  const json before = table();
  const Snapshot snapshot = sandbox.snapshot();
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(call("POST", "jobs", query_job("once", "DELETE ads WHERE true; CREATE TABLE t (n INT64)")).status, 200);
    EXPECT_THAT(rows(), IsEmpty());
    sandbox.restore(snapshot);
    EXPECT_EQ(rows(), kSeeded);
    EXPECT_EQ(table(), before);
    EXPECT_THAT(sandbox.tables("d"), ElementsAre("ads"));
  }
}

struct BigQueryWithoutBilling : BigQueryTest {
  BigQueryWithoutBilling() : BigQueryTest({.has_billing = false}) {}
};

TEST_F(BigQueryWithoutBilling, LoadsButRefusesDmlAndForgetsAfter60Days) {
  EXPECT_EQ(reason_in(query("DELETE FROM ads WHERE true")), "billingNotEnabled");
  EXPECT_EQ(reason_in(call("PATCH", kAds, R"({"timePartitioning":{"expirationMs":null}})")), "billingNotEnabled");
  EXPECT_EQ(reason_in(load(parquet_of(kOneRow))), "none");
  advance(Days(50));
  EXPECT_THAT(rows(), ElementsAre("C 2026-03-09 9"));
}

struct BigQueryLimits : BigQueryTest {
  BigQueryLimits()
      : BigQueryTest({.limits_rates = true, .table_modifications_per_day = 3, .partition_modifications_per_day = 4}) {}
};

TEST_F(BigQueryLimits, DailyQuotasCountFailedLoadsAndRefillWithTheClock) {
  const auto three_days = parquet_of("SELECT DATE '2026-01-01' + range::INT AS day FROM range(3)");
  EXPECT_EQ(reason_in(load("not Parquet")), "invalid");
  EXPECT_EQ(reason_in(load(three_days)), "none");
  EXPECT_EQ(reason_in(load(three_days)), "quotaExceeded");
  EXPECT_EQ(reason_in(load(parquet_of(kOneRow))), "quotaExceeded");
  advance(24h);
  EXPECT_EQ(reason_in(load(three_days)), "none");
}

TEST_F(BigQueryLimits, ATableTakesFiveUpdatesInTenSeconds) {
  call("POST", kTables, new_table());
  for (int update = 2; update <= 5; ++update) EXPECT_EQ(call("PATCH", kTables + "/t", "{}").status, 200);
  EXPECT_EQ(reason_in(call("PATCH", kTables + "/t", "{}")), "rateLimitExceeded");
  advance(10s);
  EXPECT_EQ(call("PATCH", kTables + "/t", "{}").status, 200);
}

}  // namespace
}  // namespace millrace::sandbox::bigquery
