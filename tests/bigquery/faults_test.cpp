#include "base/format.h"
#include "bigquery_scene.h"

namespace millrace::testing {
namespace {

using bq::Endpoint;

struct Hiccup {
  std::string name;
  bq::Fault fault;
  bq::Match match;
};

const std::vector<Hiccup> kHiccups{
    {"a lost reply to the last chunk", bq::LoseReply{}, at(Endpoint::upload_chunk)},
    {"a 503 after the last chunk", bq::LoseReply{503}, at(Endpoint::upload_chunk)},
    {"a cut reply to the last chunk", sandbox::CutBody{true}, at(Endpoint::upload_chunk)},
    {"a dropped chunk", sandbox::DropConnection{}, at(Endpoint::upload_chunk)},
    {"a short range", bq::ShortChunk{100}, at(Endpoint::upload_chunk)},
    {"no range", bq::ShortChunk{0}, at(Endpoint::upload_chunk)},
    {"a dead session", bq::DeadSession{410}, at(Endpoint::upload_chunk)},
    {"a load that fails", bq::FailJob{}, at(Endpoint::upload_chunk, 2)},
    {"a load that takes a while", bq::HoldJob{.polls = 5}, at(Endpoint::upload_chunk)},
    {"a lost reply to the ledger", bq::LoseReply{}, at(Endpoint::patch_table)},
    {"a lost reply to the ledger's second write",
     bq::LoseReply{},
     {.endpoint = Endpoint::patch_table, .skip = 1, .times = 1}},
    {"a stale etag", bq::ApiError{412, "conditionNotMet"}, at(Endpoint::patch_table)},
    {"a rate limit", bq::ApiError{403, "rateLimitExceeded"}, at(Endpoint::patch_table, 3)},
    {"a proxy's page", sandbox::HtmlPage{200}, at(Endpoint::get_table, 2)},
    {"a proxy's failure", sandbox::HtmlPage{502}, at(Endpoint::get_job, 2)},
};

const std::vector<Hiccup> kMergeHiccups{
    {"a lost reply to the MERGE", bq::LoseReply{}, at_merge()},
    {"a MERGE that never arrives", sandbox::DropConnection{}, at_merge(5)},
    {"a MERGE that fails", bq::FailJob{"internalError"}, at_merge()},
    {"a MERGE that collides", bq::FailJob{"invalidQuery", "Could not serialize access to table ads"}, at_merge()},
    {"a lost reply to the staging table", bq::LoseReply{}, at(Endpoint::insert_table)},
};

void expect_no_trace_of(const std::vector<Hiccup>& hiccups, const std::string& name, int rows_per_run) {
  BigQueryScene scene;
  scene.define(ads_table(), mode(name) + ", refresh_window: 3");
  scene.sync();
  for (int rows = 40; const Hiccup& hiccup : hiccups) {
    SCOPED_TRACE(name + ", " + hiccup.name);
    const auto fault = scene.server().add_fault(hiccup.fault, hiccup.match);
    const Run run = scene.sync_next_day();
    EXPECT_THAT(run, AllOf(succeeded(), Not(says("outside Millrace"))));
    EXPECT_GT(scene.server().times_applied(fault), 0);
    EXPECT_EQ(scene.value(kCount), std::to_string(rows += rows_per_run));
    scene.server().clear_faults();
  }
}

TEST(BigQueryFaults, PassingOnesNeitherLoseNorDoubleARow) {
  expect_no_trace_of(kHiccups, "full_append", 40);
  expect_no_trace_of(kHiccups, "full_refresh", 0);
  expect_no_trace_of(kHiccups, "incremental", 4);
  expect_no_trace_of(kMergeHiccups, "incremental", 4);
}

struct Trouble {
  std::string name;
  std::function<void(sandbox::BigQuerySandbox&)> begin;
  std::string cause;
  std::string fix;
};

void PrintTo(const Trouble& trouble, std::ostream* out) {
  *out << trouble.name;
}

class LastingTrouble : public ::testing::TestWithParam<Trouble> {};

TEST_P(LastingTrouble, IsExplainedKeepsTheOldRowsAndCostsNoSecondFetch) {
  BigQueryScene scene;
  scene.define(ads_table(), "refresh_window: 3");
  scene.sync();
  const Rows before = scene.contents("ads");
  scene.before_commit = [&, begun = false]() mutable {
    if (!std::exchange(begun, true)) GetParam().begin(scene.server());
  };
  EXPECT_THAT(scene.sync_next_day(), AllOf(failed(), says(GetParam().cause), says(GetParam().fix)));

  scene.server().on_request({});
  scene.server().come_up();
  scene.server().clear_faults();
  for (const char* permission : {"bigquery.jobs.create", "bigquery.tables.updateData"})
    scene.server().revoke(permission, false);
  scene.server().google().revoke_credentials(false);
  EXPECT_EQ(scene.contents("ads"), before);
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.data_calls(), 0);
  EXPECT_EQ(scene.value(kCount), "44");
}

INSTANTIATE_TEST_SUITE_P(
    BigQuery, LastingTrouble,
    ::testing::Values(Trouble{"no_data_role", [](auto& server) { server.revoke("bigquery.tables.updateData"); },
                              "denied access", "`roles/bigquery.dataEditor` on dataset `marketing`"},
                      Trouble{"no_job_role", [](auto& server) { server.revoke("bigquery.jobs.create"); },
                              "denied access", "`roles/bigquery.jobUser` on project"},
                      Trouble{"revoked_credentials", [](auto& server) { server.google().revoke_credentials(); },
                              "invalid_grant", "gcloud auth"},
                      Trouble{"quota_refuses_the_request",
                              [](auto& server) {
                                server.add_fault(bq::ApiError{403, "quotaExceeded", "Quota exceeded: imports"},
                                                 at(Endpoint::start_upload, 9));
                              },
                              "Quota exceeded: imports", "in a few hours"},
                      Trouble{"quota_fails_the_job",
                              [](auto& server) {
                                server.add_fault(bq::FailJob{"quotaExceeded", "Custom quota exceeded"}, at_merge(9));
                              },
                              "Custom quota exceeded", "in a few hours"},
                      Trouble{"server_dies_mid_load",
                              [](auto& server) {
                                server.on_request([&server](const bq::Request& request) {
                                  if (request.endpoint == Endpoint::upload_chunk) server.go_down();
                                });
                              },
                              "no whole reply came", "check the network"}),
    ::testing::PrintToStringParamName());

TEST(BigQueryFaults, AWrongLocationIsNamedAndTheSpoolOutlastsIt) {
  BigQueryScene scene;
  scene.define(ads_table(), "refresh_window: 3");
  scene.sync();
  scene.before_commit = break_warehouse;
  scene.sync_next_day();
  scene.before_commit = [] {};

  const std::string right = scene.folder.read("millrace.yaml");
  scene.folder.write("millrace.yaml", std::string(right).insert(right.find("type: bigquery"), "location: us, "));
  EXPECT_THAT(scene.sync(), AllOf(failed(), says("is in EU, not in us"), says("set `location: EU`")));
  scene.folder.write("millrace.yaml", right);
  EXPECT_EQ(scene.value(kCount), "40");
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.data_calls(), 0);
  EXPECT_EQ(scene.value(kCount), "44");
}

TEST(BigQueryFaults, AJobThatOutlivesItsRunIsWaitedForAndNotRepeated) {
  BigQueryScene scene;
  scene.define(ads_table(), mode("full_append"));
  scene.server().add_fault(bq::HoldJob{.polls = 6}, at(Endpoint::upload_chunk));
  scene.server().on_request([&](const bq::Request& request) {
    if (request.endpoint == Endpoint::get_job) scene.stop.request_stop();
  });
  ASSERT_THAT(scene.sync(), ended_as(RunStatus::cancelled));
  scene.server().on_request({});
  ASSERT_EQ(scene.value(kCount), "0");
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.value(kCount), "40");
  EXPECT_EQ(std::ranges::count(scene.jobs(), "WRITE_APPEND"), 1);
}

TEST(BigQueryFaults, AFrozenWriterWhoSavedItsJobIdCannotSendItAfterTheFence) {
  BigQueryScene scene;
  scene.define(ads_table(), "refresh_window: 3");
  scene.sync();
  Fence successor = scene.open()->state().acquire("t")->fence();
  successor.epoch *= 2;
  scene.server().on_request([&, done = false](const bq::Request& request) mutable {
    if (!request.sql.starts_with("MERGE") || std::exchange(done, true)) return;
    scene.warehouse->destination().open(Access::write, {})->raise_fence("ads", successor);
  });
  EXPECT_THAT(scene.sync_next_day(), AllOf(failed(), says("a later run has taken over")));
  EXPECT_EQ(scene.value(kCount), "40");
}

TEST(BigQueryFaults, AJobThatADeadWriterNeverSentHoldsUpOthersOnlyBriefly) {
  BigQueryScene scene;
  scene.define_transfers(ads_table(), {{"t", "accounts: [1001]"}, {"u", "accounts: [1002]"}});
  scene.server().add_fault(sandbox::DropConnection{}, at(Endpoint::upload_chunk));
  scene.server().on_request([&](const bq::Request& request) {
    if (request.endpoint == Endpoint::upload_chunk) scene.stop.request_stop();
  });
  ASSERT_THAT(scene.sync(), ended_as(RunStatus::cancelled));
  scene.server().on_request({});
  EXPECT_THAT(scene.sync("u"), succeeded());
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_THAT(scene.rows(kCountByAccount), ElementsAre("1001 20", "1002 20"));
}

TEST(BigQueryFaults, AMigrationThatBreaksOffAtAnyRequestIsFinishedByTheNextRun) {
  BigQueryScene scene(1, 1, {.needs_polling = false});
  const auto define = [&](const std::string& keys) { scene.define(ads_table("3 days", keys), mode("full_append")); };
  define("metrics: [spend, clicks]");
  scene.sync();
  define("metrics: [spend, clicks, impressions], columns: {spend: clicks, clicks: spend}");
  const TempDir workspace;
  copy_contents(scene.folder, workspace);
  scene.warehouse->save();
  scene.sync();
  const Rows undisturbed = scene.contents("ads");

  for (int step = 1;; ++step) {
    SCOPED_TRACE(formatted("stopped at request {}", step));
    copy_contents(workspace, scene.folder);
    scene.warehouse->restore();
    scene.server().on_request([&, left = step](const bq::Request&) mutable {
      if (--left == 0) scene.stop.request_stop();
    });
    if (scene.sync().status == RunStatus::success) break;
    scene.server().on_request({});
    ASSERT_THAT(scene.sync(), AllOf(succeeded(), Not(says("outside Millrace"))));
    ASSERT_EQ(scene.contents("ads"), undisturbed);
    ASSERT_EQ(scene.value("SELECT count(impressions) FROM ads_latest"), "3");
  }
}

TEST(BigQueryFaults, TheTokenIsNotSentToAnUploadAddressElsewhere) {
  BigQueryScene scene;
  sandbox::BigQuerySandbox other({}, scene.clock);
  scene.define(ads_table());
  scene.server().add_fault(sandbox::RawReply{200, {{"Location", other.url() + "/upload"}}},
                           at(Endpoint::start_upload, 9));
  EXPECT_THAT(scene.sync(), AllOf(failed(), says("another address")));
  EXPECT_THAT(other.requests(), IsEmpty());
}

TEST(BigQueryFaults, AProxysNotFoundDoesNotMeanThatTheTableIsGone) {
  BigQueryScene scene;
  scene.define(ads_table(), "refresh_window: 3");
  scene.sync();
  scene.server().add_fault(sandbox::HtmlPage{404}, at(Endpoint::get_table, 2));
  EXPECT_THAT(scene.sync(), failed());
  scene.server().clear_faults();
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.fetched_days().size(), 3);
}

}  // namespace
}  // namespace millrace::testing
