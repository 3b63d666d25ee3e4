#include "harness/matchers.h"

namespace millrace::testing {
namespace {

TEST(Edits, ANewFieldAddsAColumnAndEveryRunNamesTheOlderDays) {
  Scene scene;
  scene.define(ads_table(), "refresh_window: 3");
  scene.sync();
  scene.define(ads_table("10 days", "metrics: [clicks, spend]"), "refresh_window: 3");
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT(scene.sync(),
                AllOf(says("older definition: 2026-03-01 to 2026-03-07"), says("millrace resync t --table ads")));
  }
  EXPECT_EQ(scene.value("SELECT count(clicks), count(spend) FROM ads"), "3 10");
  scene.run(kRetain);
  EXPECT_THAT(scene.sync(), Not(says("older definition")));
  EXPECT_EQ(scene.value("SELECT count(clicks) FROM ads"), "10");
}

TEST(Edits, ReorderingOrRenamingIsNoNewDefinition) {
  Scene scene;
  scene.define(ads_table("10 days", "metrics: [clicks, spend]"), "refresh_window: 3");
  scene.sync();
  const Rows before = scene.rows("SELECT _detrics_row_id, date, spend, clicks FROM ads");
  scene.define(ads_table("10 days", "metrics: [spend, clicks], columns: {spend: cost, date: day}"),
               "refresh_window: 3");
  EXPECT_THAT(scene.sync(), AllOf(succeeded(), Not(says("older definition"))));
  EXPECT_EQ(scene.rows("SELECT _detrics_row_id, day, cost, clicks FROM ads"), before);
}

TEST(Edits, ARetiredFieldFailsItsTableAndKeepsItsColumnOnceDeselected) {
  Scene scene;
  const std::string other = ", other: {dimensions: [date], metrics: [spend]}";
  scene.define(ads_table("10 days", "metrics: [spend, clicks]") + other, "refresh_window: 3");
  scene.sync();
  scene.meta.add_fault(meta::RetiredField{"clicks"});
  EXPECT_THAT(scene.sync(), AllOf(partly_succeeded(), says("error ads 1001"), says("clicks")));

  scene.define(ads_table() + other, "refresh_window: 3");
  EXPECT_THAT(scene.plan().tables.at(0).losses, ElementsAre(AllOf(HasSubstr("`clicks`"), HasSubstr("2026-03-08 to"))));
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.value("SELECT count(clicks), count(*) FROM ads"), "7 10");
}

TEST(Edits, FiltersAndOptionsCanBeOverriddenPerTransferAndAccount) {
  Scene scene(2, 4);
  scene.define(
      "all_ads: {dimensions: [date, ad_id], metrics: [spend], history: 10 days}, " +
          ads_table("10 days", "metrics: [spend, actions.purchase], filters: [{field: spend, op: lt, value: 0}]"),
      "tables: {ads: {filters: [{field: spend, op: gt, value: 40}], "
      "accounts: {1002: {options: {attribution_windows: [7d_click]}}}}}");
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.rows("SELECT date, ad_id FROM ads"), scene.rows("SELECT date, ad_id FROM all_ads WHERE spend > 40"));
  EXPECT_NE(scene.value(kCount), scene.value("SELECT count(*) FROM all_ads"));
  EXPECT_THAT(scene.rows("SELECT _detrics_account_id, count(actions_purchase_7d_click) > 0 FROM ads GROUP BY 1"),
              ElementsAre("1001 false", "1002 true"));
}

TEST(Edits, AChangeThatWouldDoubleOrDestroyRowsWaitsForRemove) {
  const std::vector<std::array<std::string, 3>> changes{
      {"incremental", "incremental", "weekly"},    {"incremental", "full_refresh", "daily"},
      {"incremental", "full_append", "daily"},     {"full_append", "incremental", "daily"},
      {"daily_snapshot", "full_refresh", "daily"}, {"full_refresh", "daily_snapshot", "daily"}};
  for (const auto& [from, to, aggregation] : changes) {
    SCOPED_TRACE(from + " to " + to + " " + aggregation);
    Scene scene;
    scene.define(ads_table(), mode(from));
    scene.sync();
    scene.pass_days(1);
    const Rows before = scene.rows("SELECT * FROM ads");
    scene.define(ads_table("10 days", "metrics: [spend], aggregation: " + aggregation), mode(to));
    EXPECT_THAT(scene.sync(), AllOf(failed(), says("millrace resync t --table ads --remove")));
    EXPECT_THAT(scene.run(kRetain), failed());
    EXPECT_EQ(scene.rows("SELECT * FROM ads"), before);

    EXPECT_THAT(scene.run(kRemove), succeeded());
    EXPECT_EQ(scene.value(kCount), aggregation == "weekly" ? "2" : "10");
    EXPECT_THAT(scene.sync(), succeeded());
  }
}

TEST(Edits, LosingTheStateHidesNoLossAndLeavesNoHole) {
  Scene scene;
  scene.define(ads_table());
  scene.sync();
  scene.pass_days(50);
  std::filesystem::remove_all(scene.folder.path() / ".millrace");
  EXPECT_THAT(scene.plan(kRemove).tables.at(0).losses, ElementsAre(HasSubstr("2026-03-01 to 2026-04-19")));
  scene.sync();
  EXPECT_EQ(scene.value(kCount), "60");
  scene.define(ads_table(), mode("full_refresh"));
  EXPECT_THAT(scene.sync(), failed());
}

TEST(Edits, ARefusedChangeHoldsBackANewAccountToo) {
  Scene scene(2);
  scene.define(ads_table(), mode("full_append") + ", accounts: [1001]");
  scene.sync();
  scene.define(ads_table());
  EXPECT_THAT(scene.sync(), failed());
  scene.define(ads_table(), mode("full_append"));
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.value("SELECT count(*) FROM ads_latest"), "20");
}

TEST(Ownership, ARenamedTransferInheritsAVanishedAccountButNotADeletedTransfersRows) {
  Scene scene(3);
  const std::string refresh = mode("full_refresh");
  scene.define_transfers(ads_table(),
                         {{"t", refresh + ", exclude: [1003]"}, {"other", refresh + ", accounts: [1003]"}});
  scene.sync("t");
  scene.sync("other");
  scene.meta.hide_account("1002");
  scene.define_transfers(ads_table(), {{"u", refresh + ", exclude: [1003]"}});
  EXPECT_THAT(scene.sync("u"), AllOf(says("warning ads 1002"), says("no transfer loads account 1003")));
  scene.define_transfers(ads_table(), {{"u", refresh + ", accounts: [1001]"}});
  scene.sync("u");
  EXPECT_THAT(scene.rows(kCountByAccount), ElementsAre("1001 10", "1003 10"));
}

TEST(Edits, AFullRefreshTableMayBecomeIncremental) {
  Scene scene;
  scene.define(ads_table(), mode("full_refresh"));
  scene.sync();
  scene.pass_days(2);
  scene.define(ads_table(), mode("incremental"));
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.value(kCount), "12");
}

TEST(Ownership, TransfersShareATableAndTouchOnlyTheirOwnAccounts) {
  Scene scene(2);
  scene.define_transfers(ads_table(), {{"t", mode("full_refresh") + ", accounts: [1001]"},
                                       {"u", mode("full_refresh") + ", accounts: [1002]"}});
  scene.sync("t");
  const auto theirs = scene.sync("u");
  EXPECT_THAT(scene.sync("t"), AllOf(succeeded(), Not(says("outside Millrace"))));
  scene.run(kRemove, "t");
  EXPECT_THAT(scene.rows(kCountByAccount), ElementsAre("1001 10", "1002 10"));
  EXPECT_EQ(scene.value(kCount + " WHERE _detrics_sync_id = '" + theirs.id + "'"), "10");
}

TEST(Ownership, ASecondClaimOnAnAccountIsRefused) {
  Scene scene(2);
  scene.define_transfers(ads_table(), {{"t", "accounts: [1001]"}, {"u", "accounts: all"}});
  const auto first = scene.sync("t");
  EXPECT_THAT(scene.sync("u"), AllOf(partly_succeeded(), says("error ads 1001: transfer `t` already loads")));
  EXPECT_EQ(scene.value(kCount + " WHERE _detrics_sync_id = '" + first.id + "'"), "10");
}

TEST(Ownership, RenamingATransferOrMovingAnAccountCostsNothing) {
  Scene scene(2);
  scene.define(ads_table(), "refresh_window: 3");
  scene.sync();
  scene.define_transfers(ads_table(), {{"u", "refresh_window: 3"}});
  EXPECT_EQ(scene.sync("u").totals().rows_fetched, 6);
  scene.define_transfers(ads_table(), {{"u", "exclude: [1002]"}, {"v", "refresh_window: 3, accounts: [1002]"}});
  EXPECT_EQ(scene.sync("v").totals().rows_fetched, 3);
  EXPECT_EQ(scene.value(kCount), "20");
}

TEST(Ownership, ATableThatMillraceDidNotCreateIsLeftAlone) {
  Scene scene;
  scene.define(ads_table());
  scene.tamper("CREATE TABLE \"Ads\" AS SELECT 42 AS mine");
  EXPECT_THAT(scene.sync(), AllOf(failed(), says("did not create")));
  EXPECT_THAT(scene.run(kRemove), failed());
  EXPECT_THAT(scene.rows("SELECT * FROM ads"), ElementsAre("42"));
}

TEST(Ownership, ATransferRunsOnceAtATime) {
  Scene scene;
  scene.define(ads_table());
  const auto other_process = scene.open();
  const auto lease = other_process->state().acquire("t");
  EXPECT_THAT([&] { scene.sync(); }, ::testing::ThrowsMessage<Error>(HasSubstr("already running")));
}

}  // namespace
}  // namespace millrace::testing
