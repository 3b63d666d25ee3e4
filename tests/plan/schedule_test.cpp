#include "plan/schedule.h"

#include <gmock/gmock.h>

#include <deque>

#include "plan/schedule_queue.h"
#include "support/fake_clock.h"

namespace millrace::plan {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using testing::instant;
using ::testing::IsEmpty;
using Kind = Schedule::Kind;

// The next three, as "03-08T07:00" in UTC.
std::vector<std::string> slots(const Schedule& schedule, std::string_view zone, std::string_view after) {
  std::vector<std::string> texts;
  for (Instant slot = instant(after); texts.size() < 3;) {
    slot = next_slot(schedule, *find_zone(zone), slot).value();
    texts.push_back(to_text(slot).substr(5, 11));
  }
  return texts;
}

constexpr std::string_view kNewYork = "America/New_York";

TEST(Schedule, KeepsToTheWallClock) {
  EXPECT_THAT(slots({}, kNewYork, "2026-03-07T00:00Z"), ElementsAre("03-07T11:00", "03-08T10:00", "03-09T10:00"));
  EXPECT_THAT(slots({.kind = Kind::hours}, "Asia/Kathmandu", "2026-03-07T00:15Z"),
              ElementsAre("03-07T01:15", "03-07T02:15", "03-07T03:15"));
  EXPECT_FALSE(next_slot({.kind = Kind::manual}, *find_zone("UTC"), {}));
}

TEST(Schedule, ASkippedTimeRunsAtTheChange) {
  EXPECT_THAT(slots({.time_of_day = 150min}, kNewYork, "2026-03-07T00:00Z"),
              ElementsAre("03-07T07:30", "03-08T07:00", "03-09T06:30"));
  EXPECT_THAT(slots({.time_of_day = 0min}, "America/Santiago", "2026-09-05T00:00Z"),
              ElementsAre("09-05T04:00", "09-06T04:00", "09-07T03:00"));
  EXPECT_THAT(slots({.kind = Kind::hours, .every_hours = 2}, kNewYork, "2026-03-08T04:00Z"),
              ElementsAre("03-08T05:00", "03-08T07:00", "03-08T08:00"));
  // Samoa had no 30 December 2011.
  EXPECT_THAT(slots({}, "Pacific/Apia", "2011-12-29T00:00Z"), ElementsAre("12-29T16:00", "12-30T10:00", "12-30T16:00"));
}

TEST(Schedule, ARepeatedTimeRunsOnce) {
  EXPECT_THAT(slots({.time_of_day = 90min}, kNewYork, "2026-10-31T00:00Z"),
              ElementsAre("10-31T05:30", "11-01T05:30", "11-02T06:30"));
  EXPECT_EQ(slots({.time_of_day = 90min}, kNewYork, "2026-11-01T06:10Z").front(), "11-02T06:30");
  EXPECT_THAT(slots({.kind = Kind::hours}, kNewYork, "2026-11-01T04:30Z"),
              ElementsAre("11-01T05:00", "11-01T07:00", "11-01T08:00"));
}

TEST(Schedule, LateDaysOfTheMonthMeanItsLast) {
  EXPECT_THAT(slots({.kind = Kind::monthly, .day_of_month = 30}, "UTC", "2028-01-01T00:00Z"),
              ElementsAre("01-30T06:00", "02-29T06:00", "03-30T06:00"));
}

TEST(Schedule, IsDescribedAsItIsWritten) {
  EXPECT_EQ(describe({.kind = Kind::weekly, .weekday = std::chrono::Sunday, .time_of_day = 5min}),
            "weekly sunday 00:05");
  EXPECT_EQ(describe({.kind = Kind::monthly, .day_of_month = 31}), "monthly 31 06:00");
  EXPECT_EQ(describe({.kind = Kind::hours, .every_hours = 6}), "every 6 hours");
}

class Queue : public ::testing::Test {
 protected:
  const Job& job(const std::string& transfer, RunType type, Duration age) {
    return jobs_.emplace_back(Job{.transfer = transfer, .type = type, .queued_at = now - age});
  }
  void waits(const std::string& transfer, RunType type, const Schedule& schedule, Duration age = {}) {
    waiting.push_back({job(transfer, type, age), schedule});
  }
  void runs(const std::string& transfer, RunType type, Duration age) {
    running.push_back({job(transfer, type, age), now - age});
  }
  QueueMoves moves(int workers) { return plan_queue(waiting, running, workers, now); }

  const Instant now = instant("2026-03-10T06:00Z");
  const Schedule daily{};
  const Schedule hourly{.kind = Kind::hours};
  std::vector<WaitingJob> waiting;
  std::vector<RunningJob> running;

 private:
  std::deque<Job> jobs_;
};

TEST_F(Queue, BackfillsLeaveAWorkerFreeAndATransferRunsOnce) {
  for (const char* transfer : {"a", "a", "b", "c", "d"}) waits(transfer, RunType::resync, daily);
  EXPECT_THAT(moves(3).start, ElementsAre(0, 2));
  waits("h", RunType::scheduled, hourly);
  EXPECT_THAT(moves(3).start, ElementsAre(0, 2, 5));
  EXPECT_THAT(moves(1).start, ElementsAre(0, 5));
}

TEST_F(Queue, TheMostUrgentGoesFirstAndAllGrowUrgent) {
  waits("daily", RunType::scheduled, daily, 2h);
  waits("hourly", RunType::scheduled, hourly);
  waits("by hand", RunType::manual, daily);
  waits("overdue", RunType::scheduled, daily, 25h);
  EXPECT_THAT(moves(3).start, ElementsAre(3, 2, 1));
  EXPECT_THAT(moves(1).start, ElementsAre(3));
}

TEST_F(Queue, ARunGivesWayOnlyWhenAllAreLongAndARoutineRunWaits) {
  runs("oldest", RunType::initial, 5h);
  runs("younger", RunType::resync, 4h);
  runs("overlong", RunType::scheduled, 19min);
  waits("backfill", RunType::initial, daily);
  waits("h", RunType::scheduled, hourly);
  EXPECT_FALSE(moves(3).give_way);
  running[2].since -= 1min;
  EXPECT_EQ(moves(3).give_way, 1);
  EXPECT_THAT(moves(3).start, IsEmpty());
  running[1].is_stopping = true;
  EXPECT_FALSE(moves(3).give_way);
  running[1].is_stopping = false;
  waiting.pop_back();
  EXPECT_FALSE(moves(3).give_way);
}

}  // namespace
}  // namespace millrace::plan
