#include "harness/matchers.h"

namespace millrace::testing {
namespace {

TEST(Modes, AllFourMixInOneTransfer) {
  Scene scene;
  const std::string table = "{dimensions: [date], metrics: [spend], history: 10 days}";
  scene.define("a: " + table + ", b: " + table + ", c: " + table + ", d: " + table,
               "tables: {b: {mode: full_refresh}, c: {mode: full_append}, d: {mode: daily_snapshot}}");
  scene.sync();
  scene.sync();
  scene.pass_days(1);
  const auto last = scene.sync();
  EXPECT_EQ(scene.value("SELECT count(*), min(date) FROM a"), "11 2026-03-01");
  EXPECT_EQ(scene.value("SELECT count(*), min(date) FROM b"), "10 2026-03-02");
  EXPECT_EQ(scene.value("SELECT count(*), count(DISTINCT _detrics_sync_id) FROM c"), "30 3");
  EXPECT_THAT(scene.rows("SELECT snapshot_date, count(*) FROM d GROUP BY 1"),
              ElementsAre("2026-03-10 10", "2026-03-11 10"));
  for (const std::string view : {"c_latest", "d_latest"}) {
    EXPECT_EQ(scene.value("SELECT count(*), min(_detrics_sync_id) FROM " + view), "10 " + last.id);
  }
  EXPECT_EQ(scene.rows("SELECT _detrics_row_id FROM b"), scene.rows("SELECT _detrics_row_id FROM d_latest"));
}

TEST(Modes, AMissedSnapshotIsReportedAndNotInvented) {
  Scene scene;
  scene.define("ads: {preset: campaigns}", mode("daily_snapshot"));
  scene.sync();
  scene.pass_days(3);
  EXPECT_THAT(scene.sync(), says("missed on 2026-03-11 to 2026-03-12"));
  EXPECT_THAT(scene.rows("SELECT snapshot_date FROM ads"), ElementsAre("2026-03-10", "2026-03-13"));
}

TEST(Modes, AFullRefreshDropsADeselectedAccountButKeepsOneThatVanished) {
  Scene scene(3);
  scene.define(ads_table(), mode("full_refresh"));
  scene.sync();
  scene.meta.hide_account("1002");
  scene.define(ads_table(), mode("full_refresh") + ", exclude: [act_1003]");
  EXPECT_THAT(scene.plan().tables.at(0).losses, ElementsAre(HasSubstr("account 1003")));
  EXPECT_THAT(scene.sync(), AllOf(succeeded(), says("warning ads 1002: the connection no longer shows")));
  EXPECT_THAT(scene.rows(kCountByAccount), ElementsAre("1001 10", "1002 10"));
}

TEST(Modes, ATotalIsAskedForAtItsOwnGrain) {
  Scene scene(1, 3);
  scene.define(ads_table("100 days", "metrics: [spend, reach]") +
               ", whole: {dimensions: [ad_id], metrics: [spend, reach], history: 100 days}");
  scene.sync();
  scene.sync();
  EXPECT_EQ(scene.value("SELECT count(*), sum(spend) = (SELECT sum(spend) FROM ads), "
                        "sum(reach) < (SELECT sum(reach) FROM ads) FROM whole"),
            "3 true true");
}

TEST(Modes, RowsThatLookAlikeAreBothKept) {
  Scene scene({.shape = sandbox::MetaShape::empty}, "2026-03-10T06:00:00Z");
  scene.meta.add_account({.id = "1"});
  for (const std::string id : {"11", "12"}) {
    scene.meta.add_campaign("1", {.id = id, .name = "Twin"});
    scene.meta.add_ad("1", {.id = id + "1", .campaign_id = id, .status = id == "11" ? "ACTIVE" : "DELETED"});
    scene.meta.set_figures("1", id + "1", day("2026-03-09"), {.spend_cents = 500, .impressions = 1},
                           id == "11" ? "FR" : "ES");
  }
  scene.define(
      "ads: {dimensions: [date, campaign_name], metrics: [spend]}, places: {dimensions: [date, country], metrics: "
      "[spend]}");
  scene.sync();
  scene.sync();
  EXPECT_EQ(scene.value("SELECT count(*), count(DISTINCT _detrics_row_id), sum(spend) FROM ads"), "2 1 10");
  EXPECT_THAT(scene.rows("SELECT country, spend FROM places"), ElementsAre("ES 5", "FR 5"));
}

TEST(Modes, OneRunStampsATableOnceHoweverManyCommitsItTakes) {
  Scene scene(1, 1);
  scene.define(ads_table("all"));
  std::atomic<int> commits;
  scene.after_commit = [&] {
    ++commits;
    commits.notify_all();
  };
  scene.meta.on_request([&](const meta::Request& request) {
    scene.clock.advance(std::chrono::minutes(2));
    if (request.days && request.days->contains(day("2023-03-01"))) commits.wait(0);
  });
  const auto run = scene.sync();
  EXPECT_GT(commits, 1);
  EXPECT_EQ(scene.value("SELECT count(DISTINCT _detrics_synced_at), min(_detrics_sync_id) FROM ads"), "1 " + run.id);
}

TEST(Resync, RetainReplacesTheHistoryAndKeepsOlderRows) {
  Scene scene;
  scene.define(ads_table(), "refresh_window: 3");
  const auto first = scene.sync();
  scene.pass_days(5);
  const auto second = scene.run(kRetain);
  EXPECT_EQ(second.type, RunType::resync);
  EXPECT_EQ(scene.value(kCount + " WHERE _detrics_sync_id = '" + first.id + "'"), "5");
  EXPECT_EQ(scene.value(kCount + " WHERE _detrics_sync_id = '" + second.id + "'"), "10");
}

TEST(Resync, ARangeIsBackfilledAndTheNextSyncClosesTheGapToIt) {
  Scene scene;
  scene.define(ads_table(), "refresh_window: 3");
  scene.sync();
  scene.run({Intent::Kind::retain, day("2026-02-01"), day("2026-02-05")});
  EXPECT_EQ(to_text(scene.fetched_days()), "2026-02-01 to 2026-02-05");
  EXPECT_EQ(scene.value(kCount), "15");
  scene.sync();
  EXPECT_EQ(scene.value(kCount), "38");
}

TEST(Resync, RemoveLeavesOnlyFreshRowsAndTheyStayThatWay) {
  Scene scene;
  scene.define(ads_table(), "refresh_window: 3");
  scene.sync();
  scene.pass_days(5);
  EXPECT_THAT(scene.plan(kRemove).tables.at(0).losses, ElementsAre(HasSubstr("2026-03-01 to 2026-03-05")));
  scene.run(kRemove);
  scene.sync();
  EXPECT_EQ(scene.value("SELECT count(*), min(date) FROM ads"), "10 2026-03-06");
}

TEST(Resync, OnSnapshotsRetainAddsOneAndRemoveLeavesOne) {
  Scene scene;
  scene.define(ads_table(), mode("full_append"));
  scene.sync();
  scene.run(kRetain);
  EXPECT_EQ(scene.value(kCount), "20");
  EXPECT_THAT(scene.plan(kRemove).tables.at(0).losses, ElementsAre(HasSubstr("snapshots")));
  scene.run(kRemove);
  EXPECT_EQ(scene.value(kCount), "10");
}

}  // namespace
}  // namespace millrace::testing
