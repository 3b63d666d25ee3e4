#include <future>
#include <thread>

#include "app/requests.h"
#include "app/running.h"
#include "base/format.h"
#include "served.h"

namespace millrace::testing {
namespace {

using ::testing::SizeIs;
using Event = app::SchedulerEvent::Kind;

class Queueing : public Served {
 protected:
  Queueing() : Served(2) { scene.define(ads_table(), "schedule: hourly, accounts: [1001]"); }

  // Beside `t`, with two workers. Each has account 1002 through a connection of its own.
  void add_transfers(const Texts& names) {
    for (const std::string& name : names) {
      edit("table_groups:", formatted("  {}: {{platform: meta_ads, access_token: {}, base_url: \"{}\"}}\ntable_groups:",
                                      name, scene.meta.token(), scene.meta.url()));
      edit("  t: {", formatted("  {0}: {{connection: {0}, table_group: g, table_prefix: {0}_, accounts: [1002], "
                               "schedule: daily 07:00}}\n  t: {{",
                               name));
    }
    edit("transfers:", "server: {workers: 2}\ntransfers:");
    scheduler->reload();
  }

  void tick_until_successes(int count) {
    tick_until([&] { return std::ranges::count(history(), "scheduled success") == count; });
  }

  // Leaves the queued run as a server that was killed just after starting it would.
  void crash() {
    millrace::Run run = last_run();
    run.status = RunStatus::running;
    ASSERT_TRUE(workspace().state().history().leave_queue(run));
    restart();
    const auto lease = workspace().state().acquire("t");
    pass();
  }
};

TEST_F(Queueing, BackfillsThatOutnumberTheWorkersDoNotStarveAnHourlyTransfer) {
  pass();
  const auto held = hold({.account = "1002"});
  add_transfers({"a", "b", "c"});
  tick_until_held(held);
  for (int hour = 1; hour <= 3; ++hour) {
    scene.clock.advance(1h);
    tick_until_successes(hour);
  }
  EXPECT_THAT(history("a"), ElementsAre("initial running", "scheduled queued"));
  EXPECT_THAT(history("c"), ElementsAre("initial queued"));
  const auto active = scheduler->active_runs();
  ASSERT_THAT(active, SizeIs(4));
  EXPECT_EQ(active.front().tables.at(0).pieces, 1);
  EXPECT_EQ(scheduler->load().queued, 3);
}

TEST_F(Queueing, ARoutineRunThatTurnsOutLongGivesWayAndIsFinishedLater) {
  restart();
  add_transfers({"a", "b"});
  pass();
  const auto held = hold({.account = "1002", .times = 2});
  scene.clock.advance(1h);
  tick_until_held(held, 2);
  scene.clock.advance(1h);
  tick_until_successes(2);
  EXPECT_THAT(history("a"), ElementsAre("initial success", "scheduled running"));
  EXPECT_THAT(history("b"), ElementsAre("initial success", "scheduled interrupted", "scheduled queued"));
  app::cancel_runs_of(workspace(), "a");
  pass();
  EXPECT_THAT(last_run("b"), succeeded());
}

TEST_F(Queueing, TransfersIntoOneDuckDbFileWaitForEachOthersCommits) {
  restart();
  add_transfers({"a"});
  pass();
  // On the fake clock, a transfer that counted this against its patience would give up at once.
  scene.before_commit = [] { std::this_thread::sleep_for(200ms); };
  pass(1h);
  EXPECT_THAT(last_run("a"), succeeded());
  EXPECT_THAT(last_run("t"), succeeded());
}

TEST_F(Queueing, QueuedAndRunningRunsCanBeCancelledAndStayCancelled) {
  tick_until_held(hold());
  const std::string queued = scheduler->enqueue("t", {}, kRetain);
  const auto elsewhere = scene.open();
  EXPECT_TRUE(app::cancel_run(*elsewhere, queued));
  EXPECT_FALSE(app::cancel_run(*elsewhere, queued));
  EXPECT_THAT(app::cancel_runs_of(*elsewhere, "t"), SizeIs(1));
  pass();
  restart();
  pass();
  EXPECT_THAT(history(), ElementsAre("initial cancelled", "resync cancelled"));
}

TEST_F(Queueing, TheQueueIsBoundedAndRefusesWhatCannotRun) {
  restart();
  const auto backfill = [&](int days) {
    scheduler->enqueue("t", {}, {Intent::Kind::retain, day("2026-03-01") - Days(days)});
  };
  for (int days = 0; days < 10; ++days) backfill(days);
  EXPECT_THAT([&] { backfill(10); }, ::testing::ThrowsMessage<Error>(HasSubstr("10 runs waiting")));
  EXPECT_THAT([&] { scheduler->enqueue("t", {"adz"}, {}); }, ::testing::ThrowsMessage<Error>(HasSubstr("no table")));
}

TEST_F(Queueing, ASlotWaitsForASyncFromTheCommandLine) {
  pass();
  const auto held = hold({.times = 1});
  const auto elsewhere = scene.open();
  const auto request = app::make_requests(elsewhere->definitions(), {"t"}, {}, {}, {}).at(0);
  auto syncing = std::async(std::launch::async, [&] { return app::perform_run(*elsewhere, request, {}).run; });
  tick_until_held(held);
  pass(1h);
  EXPECT_THAT(history(), ElementsAre("initial success", "manual running", "scheduled queued"));
  app::cancel_run(workspace(), summary().runs.running->id);
  syncing.wait();
  pass();
  EXPECT_THAT(history(), ElementsAre("initial success", "manual cancelled", "scheduled success"));
}

TEST_F(Queueing, PausingWithdrawsScheduledRunsButNotThoseAskedFor) {
  pass();
  auto lease = workspace().state().acquire("t");
  pass(1h);
  scheduler->enqueue("t", {}, {});
  app::pause(workspace(), "t");
  lease.reset();
  pass();
  EXPECT_THAT(history(), ElementsAre("initial success", "scheduled cancelled", "manual success"));
  app::resume(workspace(), "t");
  pass();
  EXPECT_EQ(history().back(), "scheduled success");
}

TEST_F(Queueing, AQueuedRemoveDoesNotOutliveWhatWasAgreedTo) {
  pass();
  scheduler->enqueue("t", {}, kRemove);
  edit("10 days", "2 days");
  scheduler->reload();
  pass();
  EXPECT_THAT(last_run(), AllOf(failed(), says("nothing is removed")));
  EXPECT_EQ(scene.value(kCount), "10");
}

TEST_F(Queueing, ARunThatKillsTheServerIsTriedThreeTimesAndNoMore) {
  edit("hourly", "manual");
  pass();
  scheduler->enqueue("t", {}, {});
  crash();
  crash();
  pass(9min);
  EXPECT_EQ(history().back(), "manual queued");
  crash();
  pass(Days(1));
  EXPECT_THAT(history(),
              ElementsAre("initial success", "manual interrupted", "manual interrupted", "manual interrupted"));
}

TEST_F(Queueing, ItOutlivesARunThatThrowsAndAStateThatFailsForAWhile) {
  scene.before_commit = [] { throw std::logic_error("a bug"); };
  pass();
  EXPECT_THAT(last_run(), AllOf(failed(), says("a bug")));
  scene.before_commit = [] {};
  const auto locks = scene.folder.path() / ".millrace" / "locks";
  std::filesystem::rename(locks, scene.folder.path() / "away");
  pass(1h);
  pass();
  EXPECT_THAT(events(Event::trouble), ElementsAre(HasSubstr("cannot open")));
  std::filesystem::rename(scene.folder.path() / "away", locks);
  pass();
  EXPECT_THAT(last_run(), succeeded());
}

}  // namespace
}  // namespace millrace::testing
