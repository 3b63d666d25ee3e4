#include "app/retention.h"
#include "served.h"

namespace millrace::testing {
namespace {

using ::testing::SizeIs;
using Event = app::SchedulerEvent::Kind;

class Timing : public Served {
 protected:
  Timing() { scene.define(ads_table(), "schedule: daily 09:00"); }

  std::string next_run(const std::string& transfer = "t") { return to_text(summary(transfer).next_run.value()); }
  void reload_with(const std::string& before, const std::string& after) {
    edit(before, after);
    scheduler->reload();
    pass();
  }
};

TEST_F(Timing, AnIdleServerFreesItsConnectionsButNoneThatIsInUse) {
  pass();
  auto held = scheduler->workspace();
  held->source("meta");
  scheduler->tick();
  EXPECT_TRUE(held->close_clients());
  held->source("meta");
  held.reset();
  scheduler->tick();
  EXPECT_FALSE(scheduler->workspace()->close_clients());
  pass(3h);
  EXPECT_THAT(history(), ElementsAre("initial success", "scheduled success"));
}

TEST_F(Timing, TheFirstSyncIsAtOnceAndSyncNowLeavesTheScheduleAlone) {
  pass();
  EXPECT_THAT(history(), ElementsAre("initial success"));
  pass(2h);
  const std::string id = scheduler->enqueue("t", {}, {});
  EXPECT_EQ(scheduler->enqueue("t", {}, {}), id);
  EXPECT_TRUE(scheduler->progress(id)->run.is_queued());
  pass();
  EXPECT_EQ(last_run().id, id);
  EXPECT_EQ(next_run(), "2026-03-10T09:00:00Z");
  pass(1h);
  EXPECT_THAT(history(), ElementsAre("initial success", "manual success", "scheduled success"));
  EXPECT_EQ(last_run().scheduled_for, instant("2026-03-10T09:00Z"));
  EXPECT_THAT(events(Event::run_finished), SizeIs(3));
  EXPECT_THAT(events(Event::trouble), IsEmpty());
}

TEST_F(Timing, ATransferThatWasSyncedByHandIsNotNew) {
  scene.sync();
  pass();
  EXPECT_THAT(history(), SizeIs(1));
  EXPECT_EQ(next_run(), "2026-03-10T09:00:00Z");
}

TEST_F(Timing, OneRunFollowsDowntime) {
  pass();
  restart();
  pass(Days(20));
  restart();
  pass();
  EXPECT_THAT(history(), ElementsAre("initial success", "scheduled success"));
  EXPECT_EQ(loaded_spend(), true_spend({"1001"}, "2026-03-01"));
}

TEST_F(Timing, OneRunFollowsARunThatOutlastsItsInterval) {
  edit("daily 09:00", "hourly");
  std::atomic<int> commits = 0;
  scene.before_commit = [&] {
    for (int hour = commits++ == 0 ? 0 : 5; hour < 5; ++hour) {
      scene.clock.advance(1h);
      scheduler->tick();
    }
  };
  pass();
  EXPECT_THAT(history(), ElementsAre("initial success", "scheduled success"));
}

TEST_F(Timing, AClockSetBackRepeatsNoSlotUnlessItWasFarWrong) {
  pass(3h);
  scene.clock.set(instant("2026-03-10T08:00Z"));
  pass();
  pass(1h);
  EXPECT_THAT(history(), SizeIs(1));
  pass(Days(30));
  scene.clock.set(instant("2026-03-10T10:00Z"));
  pass();
  pass(23h);
  EXPECT_THAT(history(), SizeIs(3));
}

TEST_F(Timing, AnEditedScheduleOrZoneCountsFromNow) {
  pass();
  pass(2h);
  reload_with("daily 09:00", "daily 07:00");
  EXPECT_EQ(next_run(), "2026-03-11T07:00:00Z");
  reload_with("transfers:", "destinations: {here: {type: duckdb, timezone: America/New_York}}\ntransfers:");
  EXPECT_EQ(next_run(), "2026-03-10T11:00:00Z");
  pass(3h);
  reload_with("daily 07:00", "manual");
  pass(Days(2));
  EXPECT_THAT(history(), ElementsAre("initial success", "scheduled success"));
}

TEST_F(Timing, AnEditIsNoticedByItsBytesOnceTheFileHasSettled) {
  pass();
  const auto file = scene.folder.path() / "millrace.yaml";
  const auto modified = std::filesystem::last_write_time(file);
  const std::string whole = scene.folder.read("millrace.yaml");
  edit(", schedule: daily 09:00", "");
  scheduler->tick();
  scene.folder.write("millrace.yaml", whole);
  edit("09:00", "10:00");
  std::filesystem::last_write_time(file, modified);
  scheduler->tick();
  EXPECT_EQ(next_run(), "2026-03-10T09:00:00Z");
  scheduler->tick();
  EXPECT_EQ(next_run(), "2026-03-10T10:00:00Z");
  EXPECT_THAT(events(Event::definitions_loaded), SizeIs(1));
}

TEST_F(Timing, TheLastGoodDefinitionsStayWhileTheFileIsBrokenOrGone) {
  pass();
  const std::string good = scene.folder.read("millrace.yaml");
  edit("spend", "spent");
  pass();
  pass(3h);
  EXPECT_THAT(scheduler->mistakes(), SizeIs(1));
  std::filesystem::remove(scene.folder.path() / "millrace.yaml");
  pass();
  pass(24h);
  EXPECT_THAT(history(), ElementsAre("initial success", "scheduled success", "scheduled success"));
  EXPECT_THAT(events(Event::definitions_broken), ElementsAre(HasSubstr("spent"), HasSubstr("millrace.yaml")));
  scene.folder.write("millrace.yaml", good);
  scheduler->reload();
  EXPECT_THAT(scheduler->mistakes(), IsEmpty());
}

TEST_F(Timing, ARunningRunKeepsItsDefinitions) {
  scene.before_commit = [&] {
    edit("  t: {", "  {}\n# t: {");
    scheduler->reload();
  };
  pass();
  EXPECT_THAT(last_run(), succeeded());
  EXPECT_THROW(scheduler->enqueue("t", {}, {}), Error);
}

TEST_F(Timing, APauseOutlastsARenameAndADeletion) {
  pass();
  EXPECT_TRUE(app::pause(workspace(), "t"));
  reload_with("  t: {", "  u: {");
  scheduler->enqueue("u", {}, {});
  reload_with("  u: {", "  {}\n# u: {");
  EXPECT_THAT(last_run("u"), AllOf(ended_as(RunStatus::cancelled), says("no longer in millrace.yaml")));
  reload_with("  {}\n# u: {", "  u: {");
  pass(Days(3));
  EXPECT_THAT(history("u"), SizeIs(1));
  EXPECT_FALSE(summary("u").next_run);

  EXPECT_TRUE(app::resume(workspace(), "u"));
  pass();
  EXPECT_THAT(history("u"), SizeIs(2));
  EXPECT_THAT(last_run("u"), succeeded());
}

TEST_F(Timing, AWorkspaceHasOneScheduler) {
  const auto other = scene.open();
  EXPECT_FALSE(app::has_scheduler(*other));
  restart();
  EXPECT_TRUE(app::has_scheduler(*other));
  EXPECT_THAT([&] { app::Scheduler(scene.folder.path(), other->services(), {}); },
              ::testing::ThrowsMessage<Error>(HasSubstr("another `millrace serve`")));
}

TEST_F(Timing, TrimmingTheStateChangesNothingOfWhatIsFetched) {
  edit("transfers:", "server: {keep_runs: {count: 2}}\ntransfers:");
  edit("schedule:", "refresh_window: 3, schedule:");
  pass(3h);
  for (int day = 0; day < 12; ++day) pass(24h);
  const Target target{workspace().definitions().destinations.at(0).location, "ads"};
  const auto spans = [&] { return workspace().state().claims(target).at("1001").spans.size(); };
  const std::size_t before = spans();
  app::tidy_state(workspace(), {});
  EXPECT_LT(spans(), before);

  scene.meta.clear_requests();
  pass(24h);
  EXPECT_THAT(history(), ElementsAre("scheduled success", "scheduled success"));
  EXPECT_EQ(scene.fetched_days(), DaySet(days("2026-03-21", "2026-03-23")));
  EXPECT_EQ(loaded_spend(), true_spend({"1001"}, "2026-03-01"));
}

TEST_F(Timing, OnceStartedItTicksByItselfEvenWhileAWebhookHangs) {
  edit("transfers:", "notifications: {slow: {type: webhook, url: \"" + scene.meta.url() + "/hook\"}}\ntransfers:");
  const auto silence = scene.meta.add_fault(sandbox::Latency{1h}, {.endpoint = meta::Endpoint::unknown});
  scene.before_commit = break_warehouse;
  restart();
  scheduler->start();
  const auto wait_until = [&](const auto& condition) {
    for (std::uint64_t seen = 0; !condition();) seen = scheduler->wait_for_change(seen, 20ms, {});
  };
  wait_until([&] { return scene.meta.times_applied(silence) == 1; });
  scene.before_commit = [] {};
  scene.clock.advance(3h);
  wait_until([&] { return events(Event::run_finished).size() == 2; });
  EXPECT_THAT(history(), ElementsAre("initial failed", "initial success"));
  EXPECT_THAT(events(Event::trouble), IsEmpty()) << "the webhook is still being waited for";
}

}  // namespace
}  // namespace millrace::testing
