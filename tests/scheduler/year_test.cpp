#include <gtest/gtest.h>

#include <random>

#include "app/timetable.h"
#include "app/workspace.h"
#include "base/format.h"
#include "model/schedule_store.h"
#include "support/fake_clock.h"
#include "support/temp_dir.h"

// The expectation here uses neither the zone database nor the schedule arithmetic: it watches a wall clock go by.
namespace millrace::testing {
namespace {

namespace chrono = std::chrono;
using namespace std::chrono_literals;

using Reading = chrono::sys_time<chrono::minutes>;
using Firings = std::map<std::string, std::vector<std::string>>;  // By transfer.

constexpr auto kStep = 15min;
const Instant kFirst = instant("2026-01-01T00:00Z");
const Instant kLast = instant("2027-01-01T00:00Z");

// A zone in 2026: at `middle` between its two changes, and otherwise at `outer`.
struct Zone {
  std::string name;
  chrono::minutes outer;
  chrono::minutes middle;
  Instant first_change;
  Instant second_change;

  [[nodiscard]] Reading reading_at(Instant now) const {
    return chrono::floor<chrono::minutes>(now) + (first_change <= now && now < second_change ? middle : outer);
  }
  [[nodiscard]] bool changes_near(Instant now) const {
    return chrono::abs(now - first_change) <= 2h || chrono::abs(now - second_change) <= 2h;
  }
};

struct Frequency {
  std::string schedule;
  chrono::minutes every;
  chrono::minutes at{};
  std::function<bool(Day)> on = [](Day) { return true; };

  [[nodiscard]] bool matches(Reading reading) const {
    return reading.time_since_epoch() % every == at && on(chrono::floor<Days>(reading));
  }
};

bool is_day_of_month(Day day, unsigned number) {
  return chrono::year_month_day(day).day() == chrono::day(number);
}

// The times of day lie in the hours that the three zones skip and repeat.
const std::vector<Frequency> kFrequencies{
    {"manual", 24h, 0min, [](Day) { return false; }},
    {"hourly", 1h},
    {"every 2 hours", 2h},
    {"every 3 hours", 3h},
    {"every 6 hours", 6h},
    {"every 12 hours", 12h},
    {"daily 00:00", 24h},
    {"daily 01:30", 24h, 1h + 30min},
    {"daily 02:15", 24h, 2h + 15min},
    {"daily 23:30", 24h, 23h + 30min},
    {"weekly sunday 02:00", 24h, 2h, [](Day day) { return chrono::weekday(day) == chrono::Sunday; }},
    {"monthly 1 01:45", 24h, 1h + 45min, [](Day day) { return is_day_of_month(day, 1); }},
    {"monthly 31 06:00", 24h, 6h, [](Day day) { return is_day_of_month(day + Days(1), 1); }},
};

std::string transfer_of(const Frequency& frequency) {
  return formatted("t{}", &frequency - kFrequencies.data());
}

// A run when the clock first reaches or passes a matching reading.
std::vector<std::string> expected_firings(const Zone& zone, const Frequency& frequency) {
  std::vector firings{to_text(kFirst)};
  Reading reached = zone.reading_at(kFirst);
  for (Instant now = kFirst + kStep; now <= kLast; now += kStep) {
    const Reading reading = zone.reading_at(now);
    bool fires = false;
    while (reached < reading) fires |= frequency.matches(reached += kStep);
    if (fires) firings.push_back(to_text(now));
  }
  return firings;
}

class AYear : public ::testing::TestWithParam<Zone> {
 protected:
  AYear() {
    std::string yaml = formatted(
        "connections:\n  meta: {{platform: meta_ads, access_token: x, base_url: \"http://127.0.0.1:1\"}}\n"
        "destinations:\n  here: {{type: duckdb, timezone: {}}}\n"
        "table_groups:\n  g: {{platform: meta_ads, tables: {{ads: {{dimensions: [date], metrics: [spend]}}}}}}\n"
        "transfers:\n",
        GetParam().name);
    for (const Frequency& frequency : kFrequencies) {
      yaml += formatted("  {0}: {{connection: meta, table_group: g, table_prefix: {0}_, schedule: {1}}}\n",
                        transfer_of(frequency), frequency.schedule);
    }
    folder_.write("millrace.yaml", yaml);
  }

  // A server's life, with nothing kept from the last but the state. The next starts at the instant that it ends.
  void live_for(int steps) {
    app::Workspace workspace(folder_.path(), app::real_services(folder_.path(), clock, {}));
    ASSERT_FALSE(has_errors(workspace.diagnostics())) << workspace.diagnostics().front().message;
    // One write to the disk for the whole life keeps the test quick.
    workspace.state().schedules().atomically([&] {
      app::adopt_definitions(workspace);
      take_due_runs(workspace);
      for (; steps > 0 && clock.now() < kLast; --steps) {
        clock.advance(kStep);
        take_due_runs(workspace);
        if (GetParam().changes_near(clock.now())) break;
      }
    });
  }

  FakeClock clock{kFirst};
  Firings firings;

 private:
  void take_due_runs(app::Workspace& workspace) {
    app::queue_due_runs(workspace);
    ScheduleStore& store = workspace.state().schedules();
    for (const Job& job : store.jobs("")) {
      EXPECT_EQ(job.scheduled_for, clock.now());
      firings[job.transfer].push_back(to_text(clock.now()));
      store.remove_job(job.run_id);
    }
  }

  TempDir folder_;
};

TEST_P(AYear, FiresEachSlotOfEachFrequencyOnceAcrossRestarts) {
  std::mt19937 random(1);
  while (clock.now() < kLast && !HasFailure()) live_for(std::uniform_int_distribution(1, 1000)(random));
  for (const Frequency& frequency : kFrequencies) {
    EXPECT_EQ(firings[transfer_of(frequency)], expected_firings(GetParam(), frequency)) << frequency.schedule;
  }
  EXPECT_EQ(firings["t7"].size(), 1U + 365U);
}

INSTANTIATE_TEST_SUITE_P(
    Zones, AYear,
    ::testing::Values(Zone{"America/New_York", -5h, -4h, instant("2026-03-08T07:00Z"), instant("2026-11-01T06:00Z")},
                      Zone{"America/Santiago", -3h, -4h, instant("2026-04-05T03:00Z"), instant("2026-09-06T04:00Z")},
                      Zone{"Australia/Lord_Howe", 11h, 10h + 30min, instant("2026-04-04T15:00Z"),
                           instant("2026-10-03T15:30Z")}),
    [](const auto& zone) { return split(zone.param.name, '/').back(); });

}  // namespace
}  // namespace millrace::testing
