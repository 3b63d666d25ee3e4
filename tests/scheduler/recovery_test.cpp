#include "app/connections.h"
#include "base/format.h"
#include "base/whole_file.h"
#include "harness/bigquery_warehouse.h"
#include "harness/postgres_warehouse.h"
#include "model/json.h"
#include "served.h"

namespace millrace::testing {
namespace {

using ::testing::SizeIs;
using Event = app::SchedulerEvent::Kind;

const Texts kBoth{"1001", "1002"};

class Recovery : public Served {
 protected:
  Recovery() : Served(2) { scene.define(ads_table(), "refresh_window: 3"); }

  void pass_days(int days) {
    for (int each = 0; each < days; ++each) pass(24h);
  }
  std::optional<ErrorKind> paused_for() {
    const auto pause = summary().pause;
    return pause && pause->reason ? pause->reason->kind : std::nullopt;
  }
  void expect_no_hole() {
    EXPECT_FALSE(summary().pause);
    EXPECT_THAT(last_run(), succeeded());
    EXPECT_EQ(loaded_spend(), true_spend(kBoth, "2026-03-01"));
  }
};

TEST_F(Recovery, AnExpiredTokenPausesAndReconnectingLeavesNoHole) {
  edit(formatted("access_token: {}, ", scene.meta.token()), "");
  app::store_token(*scene.open(), "meta", scene.meta.token(), {});
  pass();
  scene.meta.expire_token_at(scene.clock.now() + 1h);
  scene.meta.restate("1001", days("2026-03-10", "2026-03-10"));
  pass_days(2);
  EXPECT_FALSE(summary().pause);
  restart();
  pass_days(8);
  EXPECT_THAT(history(), ElementsAre("initial success", "scheduled failed", "scheduled failed", "scheduled failed"));
  EXPECT_EQ(paused_for(), ErrorKind::auth);
  EXPECT_THAT(events(Event::paused), ElementsAre(HasSubstr("token")));

  scene.meta.expire_token_at(std::nullopt);
  EXPECT_THAT(app::store_token(*scene.open(), "meta", scene.meta.token(), {}).resumed, ElementsAre("t"));
  pass();
  expect_no_hole();
}

TEST_F(Recovery, AWarehousePermissionIsRevokedAndGrantedAgain) {
  const auto& postgres = scene.use<PostgresWarehouse>();
  scene.define(ads_table(), "refresh_window: 3");
  pass();
  postgres.administer("REVOKE INSERT ON marketing.ads FROM loader");
  pass_days(6);
  EXPECT_THAT(history(), ElementsAre("initial success", "scheduled failed", "scheduled failed", "scheduled failed"));
  EXPECT_EQ(paused_for(), ErrorKind::permission);
  EXPECT_EQ(scene.value(kCount), "20");

  postgres.administer("GRANT INSERT ON marketing.ads TO loader");
  EXPECT_TRUE(app::resume(*scene.open(), "t"));
  pass();
  expect_no_hole();
}

TEST_F(Recovery, AKeyFileThatIsReplacedIsUsedAndResumes) {
  const std::filesystem::path key = setting(scene.use<BigQueryWarehouse>().settings(), "key_file");
  scene.define(ads_table(), "refresh_window: 3");
  const std::string good = read_start_of(key, 4096);
  Json revoked = Json::parse(good);
  revoked["refresh_token"] = "revoked";
  replace_whole_file(key, dump(revoked));
  pass();
  pass_days(4);
  EXPECT_EQ(paused_for(), ErrorKind::auth);

  replace_whole_file(key, good);
  pass();
  EXPECT_THAT(events(Event::resumed), SizeIs(1));
  EXPECT_THAT(history(), SizeIs(4));
  EXPECT_THAT(last_run(), succeeded());
}

TEST_F(Recovery, TheServerLearnsWhenATokenInTheFileExpires) {
  scene.meta.expire_token_at(scene.clock.now() + Days(3));
  restart();
  app::pause(workspace(), "t");
  scheduler->start();
  tick_until([&] { return app::credential_status(workspace(), "meta").health == app::CredentialHealth::expiring; });
  EXPECT_THAT(history(), IsEmpty());
}

TEST_F(Recovery, ATransferThatCannotStartLeavesFailedRunsAndResumesOnceItsVariableIsRight) {
  edit(scene.meta.token(), "\"${TOKEN}\"");
  pass();
  EXPECT_THAT(last_run(), AllOf(failed(), says("TOKEN")));
  pass_days(3);
  EXPECT_EQ(paused_for(), ErrorKind::definition);
  EXPECT_THAT(app::resume_after_reconnect(workspace(), "meta"), IsEmpty());

  variables["TOKEN"] = "wrong";
  restart();
  pass();
  pass_days(3);
  EXPECT_EQ(paused_for(), ErrorKind::auth);
  EXPECT_THAT(history(), SizeIs(6));

  variables["TOKEN"] = scene.meta.token();
  restart();
  pass();
  EXPECT_THAT(last_run(), succeeded());
  EXPECT_THAT(events(Event::resumed), SizeIs(2));
}

TEST_F(Recovery, AMendedDefinitionResumesButAnUnrelatedEditDoesNot) {
  edit("[spend]", "[spend, clicks]");
  pass();
  scene.meta.add_fault(meta::RetiredField{"clicks"});
  pass_days(5);
  edit("refresh_window: 3", "refresh_window: 3, schedule: hourly");
  scheduler->reload();
  pass(1h);
  EXPECT_EQ(paused_for(), ErrorKind::definition);
  edit("[spend, clicks]", "[spend]");
  scheduler->reload();
  pass();
  expect_no_hole();
}

TEST_F(Recovery, ASyncByHandNeverPausesAndEndsAnAutomaticPauseIfItWorks) {
  pass();
  scene.meta.add_fault(meta::PermissionDenied{});
  for (int each = 0; each < 3; ++each) {
    scheduler->enqueue("t", {}, {});
    pass();
  }
  pass_days(2);
  EXPECT_FALSE(summary().pause);
  pass_days(1);
  EXPECT_EQ(paused_for(), ErrorKind::permission);
  scene.meta.clear_faults();
  scheduler->enqueue("t", {}, {});
  pass();
  expect_no_hole();
}

TEST_F(Recovery, TheUsersOwnPauseIsNeverLiftedForThem) {
  scene.meta.add_fault(meta::ExpiredToken{});
  pass();
  pass_days(2);
  EXPECT_TRUE(app::pause(workspace(), "t"));
  scene.meta.clear_faults();
  EXPECT_THAT(app::resume_after_reconnect(workspace(), "meta"), IsEmpty());
  edit("[spend]", "[spend, clicks]");
  scheduler->reload();
  scheduler->enqueue("t", {}, {});
  pass_days(2);
  EXPECT_THAT(history(), SizeIs(4));
  EXPECT_FALSE(summary().pause.value().is_automatic());
}

TEST_F(Recovery, OutagesNeverPause) {
  pass();
  scene.meta.add_fault(sandbox::HtmlPage{503});
  pass_days(4);
  scene.meta.clear_faults();
  scene.before_commit = break_warehouse;
  pass_days(3);
  EXPECT_EQ(std::ranges::count(history(), "scheduled failed"), 7);
  scene.before_commit = [] {};
  pass_days(1);
  expect_no_hole();
}

TEST_F(Recovery, PartialSuccessKeepsGoingAndTheFailedAccountCatchesUp) {
  pass();
  scene.meta.add_fault(meta::PermissionDenied{}, {.account = "1002"});
  pass_days(5);
  EXPECT_EQ(std::ranges::count(history(), "scheduled partial_success"), 5);
  EXPECT_THAT(scene.rows(kCountByAccount), ElementsAre("1001 15", "1002 10"));
  scene.meta.clear_faults();
  pass_days(1);
  expect_no_hole();
}

TEST_F(Recovery, ARunAskedForJustAfterAnEditHasThatEdit) {
  // The end of a run is told in the middle of a round, which has taken its definitions by then.
  on_event = [&](Event kind) {
    if (kind != Event::run_finished || history().size() > 1) return;
    edit("[spend]", "[spend, clicks]");
    scheduler->reload();
    scheduler->enqueue("t", {}, {});
  };
  pass();
  pass();
  EXPECT_THAT(history(), ElementsAre("initial success", "manual success"));
  EXPECT_NE(scene.value("SELECT count(clicks) FROM ads"), "0");
}

class Interrupted : public Served {
 protected:
  Interrupted() { scene.define(ads_table("since 2026-01-01"), "schedule: manual"); }

  // With February and March fetched, and January not.
  void stop_part_way() {
    const auto held = hold(on_day("2026-01-15"));
    tick_until_held(held);
    tick_until([&] { return scheduler->active_runs().at(0).tables.at(0).pieces_done == 2; });
    scheduler->stop();
    scene.meta.clear_faults();
    scene.meta.clear_requests();
  }
};

TEST_F(Interrupted, ABackfillCarriesOnAtTheNextStartAndFetchesOnlyWhatIsLeft) {
  stop_part_way();
  EXPECT_THAT(history(), ElementsAre("initial interrupted", "initial queued"));
  restart();
  pass(1h);
  EXPECT_THAT(history(), ElementsAre("initial interrupted", "initial success"));
  EXPECT_EQ(scene.fetched_days(), DaySet(days("2026-01-01", "2026-01-31")));
  EXPECT_EQ(loaded_spend(), true_spend({"1001"}, "2026-01-01"));
}

TEST_F(Interrupted, AResyncCarriesOnToo) {
  pass();
  scene.meta.restate("1001", days("2026-01-01", "2026-03-10"));
  scheduler->enqueue("t", {}, kRemove);
  stop_part_way();
  restart();
  pass();
  EXPECT_THAT(history(), ElementsAre("initial success", "resync interrupted", "resync success"));
  EXPECT_EQ(scene.fetched_days(), DaySet(days("2026-01-01", "2026-01-31")));
  EXPECT_EQ(loaded_spend(), true_spend({"1001"}, "2026-01-01"));
}

TEST_F(Interrupted, ARemoveThatIsThenCancelledIsNotFinishedByALaterSync) {
  edit("since 2026-01-01", "since 2025-12-01");
  pass();
  edit("since 2025-12-01", "since 2026-01-01");
  scheduler->reload();
  scheduler->enqueue("t", {}, kRemove);
  stop_part_way();
  EXPECT_THAT(app::cancel_runs_of(workspace(), "t"), SizeIs(1));
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_EQ(scene.value("SELECT min(date) FROM ads"), "2025-12-01");
}

}  // namespace
}  // namespace millrace::testing
