// Which jobs each mode runs, and what they cost.
#include <nlohmann/json.hpp>

#include "bigquery_scene.h"

namespace millrace::testing {
namespace {

// The order of keys means nothing here.
using Resource = nlohmann::json;

Resource resource_of(BigQueryScene& scene) {
  return Resource::parse(scene.server().table_json(BigQueryWarehouse::kDataset, "ads"));
}

std::int64_t partitions_loaded(BigQueryScene& scene) {
  std::int64_t partitions = 0;
  for (const bq::JobRecord& job : scene.server().jobs()) {
    if (job.kind == "load" && job.table == "ads") partitions += std::ssize(job.partitions_touched);
  }
  return partitions;
}

TEST(BigQueryJobs, AnIncrementalRunReadsAndChangesOnlyItsWindow) {
  BigQueryScene scene;
  scene.define(ads_table("90 days"), "refresh_window: 3");
  const millrace::Run first = scene.sync();
  ASSERT_THAT(first, succeeded());
  EXPECT_THAT(scene.jobs(), ElementsAre("WRITE_APPEND"));
  EXPECT_EQ(first.bytes_billed, 0);
  EXPECT_EQ(resource_of(scene)["timePartitioning"], (Resource{{"type", "DAY"}, {"field", "date"}}));
  EXPECT_EQ(resource_of(scene)["clustering"]["fields"], Resource::array({"_detrics_account_id"}));
  EXPECT_THAT(scene.warehouse->description_of("ads", "spend"), Not(IsEmpty()));

  const millrace::Run next = scene.sync_next_day();
  ASSERT_THAT(next, succeeded());
  ASSERT_THAT(scene.jobs(), ElementsAre("SELECT", "staging", "MERGE"));
  const auto jobs = scene.server().jobs();
  EXPECT_THAT(jobs[0].partitions_scanned, ElementsAre("20260309", "20260310"));
  EXPECT_THAT(jobs[2].partitions_scanned, ElementsAre("20260309", "20260310"));
  EXPECT_THAT(jobs[2].partitions_touched, ElementsAre("20260309", "20260310", "20260311"));
  EXPECT_GT(next.bytes_billed, 0);
  EXPECT_EQ(next.bytes_billed, jobs[0].bytes_billed + jobs[2].bytes_billed);
  EXPECT_THAT(scene.tables(), ElementsAre("_millrace_ledger_ads", "ads"));
}

TEST(BigQueryJobs, AFullRefreshOfEveryAccountIsAFreeLoadThatKeepsDescriptionsAndPolicies) {
  BigQueryScene scene;
  scene.define(ads_table(), mode("full_refresh"));
  scene.sync();
  Resource schema = resource_of(scene)["schema"];
  schema["fields"][4]["description"] = "Ours.";
  schema["fields"][4]["policyTags"]["names"].push_back("projects/p/locations/eu/taxonomies/1/policyTags/2");
  scene.server().patch_table(BigQueryWarehouse::kDataset, "ads", Resource{{"schema", schema}}.dump());
  scene.define(ads_table("10 days", "metrics: [spend, clicks]"), mode("full_refresh"));
  ASSERT_THAT(scene.sync_next_day(), succeeded());
  EXPECT_EQ(scene.jobs().back(), "WRITE_TRUNCATE_DATA");
  EXPECT_EQ(resource_of(scene)["schema"]["fields"][4], schema["fields"][4]);
  EXPECT_EQ(scene.value("SELECT count(clicks), count(*) FROM ads"), "40 40");
}

TEST(BigQueryJobs, AFullRefreshThatLeavesAnAccountAloneIsAMerge) {
  BigQueryScene scene;
  scene.define_transfers(ads_table(), {{"t", "accounts: [1001], " + mode("full_refresh")},
                                       {"u", "accounts: [1002], " + mode("full_refresh")}});
  scene.sync();
  scene.sync("u");
  ASSERT_THAT(scene.sync_next_day(), succeeded());
  EXPECT_THAT(scene.jobs(), ElementsAre("SELECT", "staging", "MERGE"));
  EXPECT_THAT(scene.rows(kCountByAccount), ElementsAre("1001 20", "1002 20"));
}

TEST(BigQueryJobs, RowsThatArriveDuringAFullRefreshAreNotOverwritten) {
  BigQueryScene scene;
  scene.define(ads_table(), mode("full_refresh"));
  scene.sync();
  scene.server().on_request([&, done = false](const bq::Request& request) mutable {
    if (request.endpoint != bq::Endpoint::start_upload || std::exchange(done, true)) return;
    scene.warehouse->tamper("INSERT INTO ads (_detrics_account_id) VALUES ('other')");
  });
  ASSERT_THAT(scene.sync_next_day(), succeeded());
  EXPECT_THAT(scene.rows(kCountByAccount), ElementsAre("1001 20", "1002 20", "other 1"));
}

TEST(BigQueryJobs, EveryModeLoadsATableThatRequiresAPartitionFilter) {
  for (const std::string name : {"incremental", "full_refresh", "full_append", "daily_snapshot"}) {
    BigQueryScene scene;
    scene.define_transfers(ads_table("100 days"),
                           {{"t", "accounts: [1001], " + mode(name)}, {"u", "accounts: [1002], " + mode(name)}});
    scene.sync();
    scene.server().patch_table(BigQueryWarehouse::kDataset, "ads", R"({"requirePartitionFilter": true})");
    EXPECT_THROW(scene.value(kCount), Error);
    EXPECT_THAT(scene.sync("u"), AllOf(succeeded(), Not(says("outside Millrace")))) << name;
    EXPECT_THAT(scene.sync(), succeeded()) << name;
  }
}

TEST(BigQueryJobs, TheTextOfTheLatestViewChangesWithTheColumns) {
  BigQueryScene scene;
  const auto view_with = [&](const std::string& metrics) {
    scene.define(ads_table("3 days", metrics), mode("full_append"));
    scene.sync_next_day();
    return Resource::parse(scene.server().table_json(BigQueryWarehouse::kDataset, "ads_latest"))["view"]["query"];
  };
  const Resource first = view_with("metrics: [spend]");
  EXPECT_EQ(view_with("metrics: [spend]"), first);
  EXPECT_NE(view_with("metrics: [spend, clicks]"), first);
}

TEST(BigQueryJobs, AColumnThatAnotherWriterAddsDuringAnUploadKeepsItsField) {
  BigQueryScene scene;
  scene.define_transfers(ads_table("3 days", "metrics: [spend]"), {{"t", "accounts: [1001]"}});
  scene.sync();
  const auto other = scene.warehouse->destination().open(Access::write, {});
  scene.server().on_request([&, done = false](const bq::Request& request) mutable {
    if (request.endpoint != bq::Endpoint::start_upload || std::exchange(done, true)) return;
    Migration migration{.from = StoredTable::Status::intact, .columns = other->describe("ads").columns};
    migration.columns.push_back({"clicks", FieldType::int64, "clicks"});
    other->migrate("ads", migration);
  });
  ASSERT_THAT(scene.sync_next_day(), succeeded());
  EXPECT_EQ(other->describe("ads").columns.back().field, "clicks");
}

TEST(BigQueryJobs, PlanningRunsNoJobAndCreatesNothing) {
  BigQueryScene scene;
  scene.define(ads_table());
  scene.plan();
  EXPECT_THAT(scene.tables(), IsEmpty());
  scene.sync();
  scene.server().clear_logs();
  scene.plan();
  EXPECT_THAT(scene.jobs(), IsEmpty());
}

TEST(BigQueryQuotas, ADayOfHourlyRunsInEveryModeStaysFarInsideThem) {
  const std::map<std::string, std::size_t> jobs_per_run{
      {"incremental", 3}, {"full_refresh", 2}, {"full_append", 1}, {"daily_snapshot", 2}};
  for (const auto& [name, jobs] : jobs_per_run) {
    BigQueryScene scene(1, 1, {.limits_rates = true});
    scene.clock.set(instant("2026-03-10T00:00:00Z"));
    scene.define(ads_table("37 months"), mode(name));
    scene.sync();
    scene.server().clear_logs();
    for (int hour = 1; hour < 24; ++hour) {
      scene.clock.advance(std::chrono::hours(1));
      ASSERT_THAT(scene.sync(), succeeded()) << name;
    }
    EXPECT_EQ(scene.jobs().size(), 23 * jobs) << name;
    EXPECT_LE(partitions_loaded(scene), 23 * 38) << name;
  }
}

TEST(BigQueryQuotas, ASlowBackfillOf500AccountsAnd37MonthsCommitsAtMostEveryFiveMinutes) {
  BigQueryScene scene(500, 1, {.needs_polling = false});
  scene.define("ads: {dimensions: [date, campaign_id], metrics: [spend], history: 37 months}");
  scene.meta.on_request([&](const meta::Request&) { scene.clock.advance(std::chrono::seconds(5)); });
  const millrace::Run run = scene.sync();
  ASSERT_THAT(run, succeeded());

  const auto commits = std::ranges::count(scene.server().jobs(), "ads", &bq::JobRecord::table);
  EXPECT_GT(commits, 1);
  EXPECT_LE(commits, 1 + ((*run.finished_at - run.started_at) / std::chrono::minutes(5)));
  EXPECT_LE(std::ssize(scene.jobs()), 3 * commits);
  EXPECT_LE(partitions_loaded(scene), 1'130 + (90 * commits));
  EXPECT_GT(run.totals().rows_inserted, 500 * 1'120);
  EXPECT_EQ(scene.value(kCount), std::to_string(run.totals().rows_inserted));
  RecordProperty("commits", static_cast<int>(commits));
  RecordProperty("jobs", static_cast<int>(scene.jobs().size()));
}

}  // namespace
}  // namespace millrace::testing
