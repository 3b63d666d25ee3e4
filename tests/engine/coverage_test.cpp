#include "harness/matchers.h"

namespace millrace::testing {
namespace {

const std::string kWindow3 = "refresh_window: 3";

TEST(Coverage, ADailyRunFetchesJustItsWindow) {
  Scene scene;
  scene.define(ads_table(), kWindow3);
  EXPECT_EQ(scene.sync().type, RunType::initial);
  EXPECT_EQ(to_text(scene.fetched_days()), "2026-03-01 to 2026-03-10");
  scene.pass_days(1);
  const auto run = scene.sync();
  EXPECT_EQ(to_text(scene.fetched_days()), "2026-03-09 to 2026-03-11");
  EXPECT_EQ(run.type, RunType::manual);
  EXPECT_EQ(run.totals(), (Counts{.rows_fetched = 3, .rows_deleted = 2, .rows_inserted = 3, .api_calls = 1}));
  EXPECT_EQ(scene.value(kCount), "11");
  EXPECT_THAT(scene.spool_files(), IsEmpty());
}

TEST(Coverage, ALongPauseIsCaughtUpEvenBeyondTheHistory) {
  Scene scene;
  const std::string ad = scene.meta.truth("1001", days("2026-03-10", "2026-03-10")).at(0).ad_id;
  scene.meta.set_figures("1001", ad, day("2026-03-10"), {.spend_cents = 250, .impressions = 1});
  scene.define(ads_table("5 days"), kWindow3);
  scene.sync();
  scene.pass_days(10);
  scene.meta.set_figures("1001", ad, day("2026-03-10"), {.spend_cents = 1000, .impressions = 1});
  scene.sync();
  EXPECT_EQ(to_text(scene.fetched_days()), "2026-03-09 to 2026-03-20");
  EXPECT_EQ(scene.value("SELECT count(*), min(date) FROM ads"), "15 2026-03-06");
  EXPECT_EQ(scene.value("SELECT spend FROM ads WHERE date = '2026-03-10'"), "10");
}

TEST(Coverage, TheDefaultWindowCatchesLateConversions) {
  Scene scene({.shape = sandbox::MetaShape::uniform, .ads = 20}, "2026-03-10T06:00:00Z");
  scene.define(ads_table("2 days", "metrics: [actions.purchase]"));
  const std::string purchases = "SELECT sum(actions_purchase) FROM ads WHERE date = '2026-03-09'";
  EXPECT_THAT(scene.sync(), Not(says("refresh")));
  const std::string at_first = scene.value(purchases);
  for (int round = 0; round < 5; ++round) {
    scene.pass_days(6);
    scene.sync();
  }
  std::int64_t in_the_end = 0;
  for (const auto& row : scene.meta.truth("1001", days("2026-03-09", "2026-03-09")))
    in_the_end += row.figures.purchases;
  EXPECT_EQ(scene.value(purchases), std::to_string(in_the_end));
  EXPECT_NE(scene.value(purchases), at_first);
  scene.define(ads_table(), kWindow3);
  EXPECT_THAT(scene.sync(), says("note ads: "));
}

TEST(Coverage, ANewAccountOrALongerHistoryGetsItsPastAndAShorterOneDeletesNothing) {
  Scene scene(2);
  scene.define(ads_table(), kWindow3 + ", accounts: [1001]");
  scene.sync();
  scene.define(ads_table("15 days"), kWindow3);
  scene.sync();
  EXPECT_EQ(to_text(scene.fetched_days("1001")), "2026-02-24 to 2026-02-28, 2026-03-08 to 2026-03-10");
  EXPECT_EQ(to_text(scene.fetched_days("1002")), "2026-02-24 to 2026-03-10");
  scene.define(ads_table("2 days"), kWindow3);
  scene.sync();
  EXPECT_THAT(scene.rows(kCountByAccount), ElementsAre("1001 15", "1002 15"));
}

TEST(Coverage, EachAccountHasItsOwnDay) {
  Scene scene({.shape = sandbox::MetaShape::empty}, "2026-06-10T18:00:00Z");
  scene.meta.add_uniform_account({.id = "1", .timezone = "Pacific/Auckland"}, 1);
  scene.meta.add_uniform_account({.id = "2", .timezone = "America/Los_Angeles"}, 1);
  scene.define(ads_table(), kWindow3);
  scene.sync();
  scene.sync();
  EXPECT_EQ(to_text(scene.fetched_days("1")), "2026-06-09 to 2026-06-11");
  EXPECT_EQ(to_text(scene.fetched_days("2")), "2026-06-08 to 2026-06-10");
  EXPECT_THAT(scene.rows(kCountByAccount), ElementsAre("1 10", "2 10"));
}

TEST(Coverage, WeeksAndMonthsAreReplacedWhole) {
  Scene scene;
  scene.define(ads_table("since 2026-01-01") +
                   ", weeks: {dimensions: [date], metrics: [spend], aggregation: weekly, history: since 2026-01-01}"
                   ", months: {dimensions: [date], metrics: [spend], aggregation: monthly, history: since 2026-01-20}",
               kWindow3);
  for (const int pause : {1, 6, 17}) {
    scene.sync();
    scene.pass_days(pause);
  }
  scene.sync();
  EXPECT_EQ(scene.value("SELECT min(date) FROM weeks"), "2025-12-29");
  EXPECT_EQ(
      scene.rows("SELECT date, spend FROM weeks WHERE date > '2026-01-01'"),
      scene.rows("SELECT date_trunc('week', date)::DATE, sum(spend) FROM ads WHERE date > '2026-01-04' GROUP BY 1"));
  EXPECT_EQ(scene.rows("SELECT date, spend FROM months"),
            scene.rows("SELECT date_trunc('month', date)::DATE, sum(spend) FROM ads GROUP BY 1"));
}

TEST(Coverage, HistoryIsClampedAndRowsFromBeforeTheLimitStay) {
  Scene scene;
  scene.define(ads_table("60 months"));
  EXPECT_THAT(scene.sync(), AllOf(succeeded(), says("clamped to the 37 months")));
  scene.pass_days(40);
  EXPECT_THAT(scene.run(kRetain), succeeded());
  EXPECT_EQ(scene.value("SELECT min(date), count(*) = max(date) - min(date) + 1 FROM ads"), "2023-02-11 true");
  EXPECT_THAT(scene.plan(kRemove).tables.at(0).losses,
              ElementsAre(AllOf(HasSubstr("cannot be fetched again"), HasSubstr("2023-02-11 to 2023-03-19"))));
}

TEST(Coverage, AnEmptyAnswerIsBelievedButAskedForAgain) {
  Scene scene;
  scene.define(ads_table("90 days"), kWindow3);
  scene.sync();
  scene.meta.add_fault(meta::EmptyAnswer{}, {.endpoint = meta::Endpoint::insights});
  EXPECT_THAT(scene.sync(), AllOf(succeeded(), says("empty answer for 2026-03-08 to 2026-03-10")));
  EXPECT_EQ(scene.value(kCount), "87");

  scene.pass_days(1);
  EXPECT_THAT(scene.sync(), Not(says("empty answer")));
  EXPECT_EQ(to_text(scene.fetched_days()), "2026-03-08 to 2026-03-11");
  scene.pass_days(1);
  scene.sync();
  EXPECT_EQ(to_text(scene.fetched_days()), "2026-03-10 to 2026-03-12");
}

TEST(Coverage, ATableThatWasDroppedOrChangedIsFilledAgain) {
  Scene scene;
  scene.define(ads_table(), kWindow3);
  scene.sync();
  const std::string all = "SELECT _detrics_row_id, date, spend FROM ads";
  const Rows whole = scene.rows(all);
  for (const char* change : {"DROP TABLE ads", "TRUNCATE ads", "DELETE FROM ads WHERE date = '2026-03-02'",
                             "ALTER TABLE ads DROP COLUMN spend"}) {
    scene.tamper(change);
    EXPECT_THAT(scene.sync(), AllOf(succeeded(), says("outside Millrace"))) << change;
    EXPECT_EQ(scene.rows(all), whole) << change;
  }
}

TEST(Coverage, ARestoredWarehouseOrALostStateLeavesNoHole) {
  namespace fs = std::filesystem;
  Scene scene;
  const fs::path warehouse = scene.folder.path() / "warehouse.duckdb";
  scene.define(ads_table(), kWindow3);
  scene.sync();
  fs::copy_file(warehouse, scene.folder.path() / "backup");
  scene.pass_days(20);
  scene.sync();
  fs::rename(scene.folder.path() / "backup", warehouse);
  scene.sync();
  EXPECT_EQ(scene.value(kCount), "30");

  fs::remove_all(scene.folder.path() / ".millrace");
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.value(kCount), "30");
}

}  // namespace
}  // namespace millrace::testing
