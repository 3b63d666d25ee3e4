#include "harness/matchers.h"
#include "plan/fingerprint.h"

namespace millrace::testing {
namespace {

namespace fs = std::filesystem;

const std::string kAll = "SELECT * FROM ads";

class EachMode : public ::testing::TestWithParam<std::string> {
 protected:
  EachMode() { scene.define(ads_table("since 2026-01-01"), mode(GetParam())); }

  Scene scene{2};
};

INSTANTIATE_TEST_SUITE_P(Failures, EachMode,
                         ::testing::Values("incremental", "full_refresh", "full_append", "daily_snapshot"),
                         [](const auto& each) { return each.param; });

TEST_P(EachMode, ABadReplyRemovesNothing) {
  scene.sync();
  const Rows before = scene.rows(kAll);
  const auto row = [](const std::string& keys) { return sandbox::RawReply{.body = R"({"data":[{)" + keys + "}]}"}; };
  for (const meta::Fault& fault : std::vector<meta::Fault>{
           sandbox::HtmlPage{}, meta::GraphError{.status = 200}, sandbox::CutBody{}, sandbox::CutBody{true},
           sandbox::DropConnection{}, sandbox::RawReply{.body = "{}"}, meta::PagingLoop{},
           row(R"("ad_id":"1","spend":"1","date_start":"2020-01-01")"), row(R"("ad_id":"1","spend":"1")"),
           row(R"("ad_id":"1","spend":"1,5","date_start":"2026-03-10")"),
           row(R"("spend":"1","date_start":"2026-03-10")")}) {
    scene.meta.add_fault(fault, {.endpoint = meta::Endpoint::insights});
    EXPECT_THAT(scene.sync(), failed()) << "fault " << fault.index();
    EXPECT_EQ(scene.rows(kAll), before) << "fault " << fault.index();
    scene.meta.clear_faults();
  }
  EXPECT_THAT(scene.spool_files(), IsEmpty());
}

TEST_P(EachMode, AFailedAccountKeepsItsRowsWhileTheOtherLoads) {
  scene.sync();
  const Rows before = scene.rows(kAll + " WHERE _detrics_account_id = '1002'");
  scene.pass_days(1);
  scene.meta.add_fault(meta::PermissionDenied{}, {.account = "1002"});
  EXPECT_THAT(scene.sync(), AllOf(partly_succeeded(), says("error ads 1002")));
  EXPECT_EQ(scene.rows(kAll + " WHERE _detrics_account_id = '1002'"), before);
  EXPECT_EQ(scene.value("SELECT max(date) FROM ads"), "2026-03-11");
}

TEST_P(EachMode, AFailedLoadKeepsTheOldRowsAndSpendsNoMoreQuota) {
  scene.sync();
  const Rows before = scene.rows(kAll);
  scene.pass_days(1);
  scene.before_commit = break_warehouse;
  EXPECT_THAT(scene.sync(), AllOf(failed(), says("the warehouse broke")));
  EXPECT_EQ(scene.rows(kAll), before);

  scene.before_commit = [] {};
  const auto run = scene.sync();
  EXPECT_THAT(run, succeeded());
  EXPECT_EQ(run.totals().api_calls, 0);
  EXPECT_EQ(scene.value(kCount + " WHERE date = '2026-03-11'"), "2");
  EXPECT_THAT(scene.spool_files(), IsEmpty());
}

TEST_P(EachMode, ALostReplyToACommitLoadsTheRowsOnce) {
  scene.after_commit = [lost = false]() mutable {
    if (!std::exchange(lost, true)) break_warehouse();
  };
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.value(kCount), "138");
}

TEST_P(EachMode, ACommitThatIsNeverAcknowledgedIsFoundByTheNextRun) {
  scene.after_commit = break_warehouse;
  EXPECT_THAT(scene.sync(), failed());
  scene.after_commit = [] {};
  EXPECT_EQ(scene.sync().totals(), Counts());
  EXPECT_EQ(scene.value(kCount), "138");
}

TEST_P(EachMode, ACancelledRunIsFinishedByTheNext) {
  scene.after_commit = [&] { scene.stop.request_stop(); };
  EXPECT_THAT(scene.sync(), ended_as(RunStatus::cancelled));
  scene.after_commit = [] {};
  EXPECT_EQ(scene.sync().totals().api_calls, 0);
  EXPECT_EQ(scene.value(kCount), "138");
}

TEST_P(EachMode, SpooledRowsAreNotUsedForAnotherDefinitionOrAfterADay) {
  for (const bool edited : {true, false}) {
    scene.before_commit = break_warehouse;
    scene.run(kRetain);
    scene.before_commit = [] {};
    if (edited) scene.define(ads_table("since 2026-01-01", "metrics: [spend, clicks]"), mode(GetParam()));
    if (!edited) scene.clock.advance(std::chrono::hours(25));
    const auto run = scene.run(kRetain);
    EXPECT_EQ(run.totals().rows_fetched, run.totals().rows_inserted);
    EXPECT_THAT(scene.spool_files(), IsEmpty());
  }
}

TEST_P(EachMode, ADamagedSpoolFileIsFetchedAgain) {
  scene.before_commit = break_warehouse;
  scene.sync();
  scene.before_commit = [] {};
  const auto files = scene.spool_files();
  fs::resize_file(files.at(0), 100);
  fs::remove(files.at(1));
  EXPECT_EQ(scene.sync().totals().api_calls, 2);
  EXPECT_EQ(scene.value(kCount), "138");
}

TEST(Failures, AFullRefreshThatFailsPartWayPublishesNothing) {
  Scene scene;
  scene.define(ads_table("since 2026-01-01"), mode("full_refresh"));
  scene.sync();
  const Rows before = scene.rows(kAll);
  scene.pass_days(3);
  scene.meta.add_fault(meta::GraphError{.status = 500, .code = 2}, on_day("2026-02-10"));
  EXPECT_THAT(scene.sync(), AllOf(failed(), says("2026-02-01 to 2026-02-28")));
  EXPECT_EQ(scene.rows(kAll), before);
  scene.meta.clear_faults();
  scene.sync();
  EXPECT_EQ(scene.value(kCount), "72");
}

TEST(Failures, AnIncrementalTableKeepsItsFinishedChunksAndLaterFetchesTheFailedOne) {
  Scene scene;
  scene.define(ads_table("since 2026-01-01"), "refresh_window: 3");
  scene.meta.add_fault(meta::GraphError{.status = 500, .code = 2}, on_day("2026-02-10"));
  EXPECT_THAT(scene.sync(), partly_succeeded());
  scene.meta.clear_faults();
  scene.sync();
  EXPECT_EQ(to_text(scene.fetched_days()), "2026-02-01 to 2026-02-28, 2026-03-08 to 2026-03-10");
  EXPECT_EQ(scene.value(kCount), "69");
}

TEST(Failures, RemoveOnAnExpiredTokenLosesNothingAndIsNotRepeatedLater) {
  Scene scene;
  scene.define(ads_table("60 days"));
  scene.sync();
  scene.pass_days(5);
  const Rows before = scene.rows(kAll);
  scene.meta.add_fault(meta::ExpiredToken{}, {.skip = 2});
  const auto run = scene.run(kRemove);
  EXPECT_THAT(run, AllOf(failed(), Not(says(scene.meta.token()))));
  EXPECT_EQ(scene.rows(kAll), before);
  scene.meta.clear_faults();
  scene.sync();
  EXPECT_EQ(scene.value(kCount), "65");
}

TEST(Failures, AResyncThatMetAnOutageIsFinishedByTheNextSync) {
  Scene scene;
  scene.define(ads_table("since 2026-01-01"), "refresh_window: 3");
  const auto first = scene.sync();
  scene.meta.add_fault(meta::GraphError{.status = 500, .code = 2}, on_day("2026-01-10"));
  EXPECT_THAT(scene.run(kRetain), partly_succeeded());
  scene.meta.clear_faults();
  scene.pass_days(2);
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(to_text(scene.fetched_days()), "2026-01-01 to 2026-01-31, 2026-03-09 to 2026-03-12");
  EXPECT_EQ(scene.value(kCount + " WHERE _detrics_sync_id = '" + first.id + "'"), "0");
  EXPECT_EQ(scene.sync().totals().rows_fetched, 3);
}

TEST(Failures, ARemoveThatDiedIsNotAppliedToAnAccountThatItWasNotGivenFor) {
  Scene scene(2);
  scene.define(ads_table());
  scene.sync();
  scene.pass_days(5);
  {
    const auto workspace = scene.open();
    const auto dying = workspace->state().acquire("t");
    const auto table = scene.plan(kRemove).tables.at(0);
    workspace->state().begin_attempt(*dying, {table.target, "run", kRemove, plan::fingerprint(*table.table), {"1001"}});
  }
  EXPECT_THAT(scene.sync(), says("accounts have changed since"));
  EXPECT_THAT(scene.rows(kCountByAccount), ElementsAre("1001 15", "1002 15"));
}

TEST(Failures, AnEmptyAnswerThatAnInterruptedRunLoadedIsAskedForAgain) {
  Scene scene;
  scene.define(ads_table() + ", campaigns: {preset: campaigns}");
  scene.sync();
  scene.meta.add_fault(meta::EmptyAnswer{}, {.account = "1001"});
  scene.after_commit = [&, commits = 0]() mutable {
    if (++commits == 2) scene.stop.request_stop();
  };
  scene.sync();
  EXPECT_EQ(scene.value(kCount), "0");
  scene.meta.clear_faults();
  scene.sync();
  EXPECT_EQ(scene.value("SELECT count(*), (SELECT count(*) FROM campaigns) FROM ads"), "10 1");
}

TEST(Failures, SpooledRowsNeverGoOverWhatAnotherTransferLoadedSince) {
  Scene scene;
  scene.define(ads_table());
  scene.before_commit = break_warehouse;
  scene.sync();
  scene.before_commit = [] {};
  scene.meta.restate("1001", days("2026-03-01", "2026-03-10"));
  scene.define_transfers(ads_table(), {{"u", ""}});
  scene.sync("u");
  EXPECT_THAT(scene.spool_files(), IsEmpty());
  const Rows newer = scene.rows("SELECT date, spend FROM ads");
  scene.define(ads_table());
  scene.sync();
  EXPECT_EQ(scene.rows("SELECT date, spend FROM ads"), newer);
}

TEST(Failures, AnAccountThatWasNeverSeenIsAFailure) {
  Scene scene;
  scene.define(ads_table(), "accounts: [1001, 999]");
  EXPECT_THAT(scene.sync(), AllOf(partly_succeeded(), says("error ads 999")));
}

TEST(Failures, ATooLargeAnswerIsSplitWithoutRepeatingRows) {
  Scene scene(1, 60);
  scene.define(ads_table("28 days"));
  scene.meta.add_fault(meta::DirectRowLimit{.rows = 900, .good_pages = 2});
  scene.meta.add_fault(meta::JobRowLimit{900});
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.value("SELECT count(*), count(DISTINCT _detrics_row_id) FROM ads"), "1680 1680");
}

TEST(Failures, AReportThatKeepsTimingOutIsRunAsAJobWhichWaitsIfThrottled) {
  Scene scene;
  scene.define(ads_table());
  scene.meta.add_fault(sandbox::HtmlPage{504}, {.endpoint = meta::Endpoint::insights});
  scene.meta.add_fault(meta::JobFault{.outcome = meta::JobOutcome::fails, .error = {.code = 4, .subcode = 1504022}},
                       {.times = 1});
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.value(kCount), "10");
  std::vector<Instant> submitted;
  for (const auto& request : scene.meta.requests()) {
    if (request.endpoint == meta::Endpoint::start_job) submitted.push_back(request.time);
  }
  EXPECT_GE(submitted.at(1) - submitted.at(0), std::chrono::minutes(1));
}

TEST(Failures, ARowThatComesAgainOnTheNextPageWithNewFiguresLoadsOnce) {
  Scene scene;
  scene.define("ads: {dimensions: [date, ad_id, country], metrics: [spend], history: 1 day}");
  const std::string row = R"({"data":[{"ad_id":"1","date_start":"2026-03-10","country":"FR","spend":)";
  for (const char* rest : {R"("10"}],"paging":{"next":"x","cursors":{"after":"a"}}})",
                           R"("10.01"},{"ad_id":"1","date_start":"2026-03-10","country":"ES","spend":"10"}]})"}) {
    scene.meta.add_fault(sandbox::RawReply{.body = row + rest}, {.endpoint = meta::Endpoint::insights, .times = 1});
  }
  scene.sync();
  EXPECT_THAT(scene.rows("SELECT country, spend FROM ads"), ElementsAre("ES 10", "FR 10"));
}

TEST(Failures, ABlockHoldsForEveryTransferAndIsWaitedOut) {
  Scene scene(2);
  scene.define_transfers(ads_table(), {{"t", ""}, {"u", "table_prefix: u_"}});
  scene.meta.add_fault(meta::Throttle{std::chrono::hours(3)}, {.account = "1001"});
  EXPECT_THAT(scene.sync("t"), AllOf(partly_succeeded(), says("error ads 1001")));
  EXPECT_THAT(scene.sync("u"), partly_succeeded());
  EXPECT_THAT(scene.fetched_days("1001").ranges(), IsEmpty());

  scene.clock.set(instant("2026-03-10T08:40:00Z"));
  EXPECT_THAT(scene.sync("u"), succeeded());
  EXPECT_EQ(scene.meta.calls_while_blocked(), 0);
}

TEST(Failures, ASnapshotResumedAfterABlockAndThenInterruptedIsStillOneSnapshot) {
  Scene scene;
  scene.define(ads_table("since 2026-01-01"), mode("full_append"));
  scene.meta.add_fault(meta::Throttle{std::chrono::hours(3)}, {.endpoint = meta::Endpoint::insights, .skip = 2});
  EXPECT_THAT(scene.sync(), failed());
  scene.clock.advance(std::chrono::hours(4));
  scene.after_commit = [&] { scene.stop.request_stop(); };
  EXPECT_EQ(scene.sync().totals().api_calls, 1);
  scene.sync();
  EXPECT_EQ(scene.value(kCount), "69");
}

TEST(Failures, AnOutageEndsTheRunWithoutTryingEveryPiece) {
  Scene scene(10);
  scene.define(ads_table("all"));
  scene.meta.add_fault(meta::GraphError{.status = 503, .code = 2}, {.endpoint = meta::Endpoint::insights});
  EXPECT_THAT(scene.sync(), failed());
  EXPECT_LT(scene.meta.calls(), 380);
}

}  // namespace
}  // namespace millrace::testing
