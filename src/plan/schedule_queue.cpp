#include "plan/schedule_queue.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace millrace::plan {
namespace {

constexpr auto kLongestRoutineRun = std::chrono::minutes(20);
constexpr auto kRestAfterSecondCrash = std::chrono::minutes(10);
constexpr int kMostCrashes = 3;

bool is_backfill(const Job& job) {
  return job.type == RunType::initial || job.type == RunType::resync || job.gave_way;
}

// The sooner a transfer's next run, the less this one can wait. All runs age alike, so none is passed over for ever.
Instant deadline_of(const WaitingJob& waiting) {
  if (waiting.job.type != RunType::scheduled) return waiting.job.queued_at;
  const bool by_hours = waiting.schedule.kind == Schedule::Kind::hours;
  return waiting.job.queued_at + (by_hours ? std::chrono::hours(waiting.schedule.every_hours) : Days(1));
}

bool is_resting(const Job& job, Instant now) {
  return job.crashes > 1 && std::chrono::abs(now - job.queued_at) < kRestAfterSecondCrash;
}

std::vector<std::size_t> places_ordered_by(const auto& items, const auto& key) {
  std::vector places(std::from_range, std::views::iota(0UZ, items.size()));
  std::ranges::stable_sort(places, {}, [&](std::size_t place) { return key(items[place]); });
  return places;
}

// The oldest run is spared, so that one always gets to its end. Of the others it is the youngest, a backfill if
// possible.
std::optional<std::size_t> choose_to_give_way(const std::vector<RunningJob>& running) {
  if (running.size() < 2 || std::ranges::any_of(running, &RunningJob::is_stopping)) return std::nullopt;
  const auto places = places_ordered_by(running, [](const RunningJob& run) { return run.since; });
  const auto backfill = std::ranges::find_last_if(places.begin() + 1, places.end(),
                                                  [&](std::size_t place) { return is_backfill(running[place].job); });
  return backfill.empty() ? places.back() : backfill.front();
}

}  // namespace

QueueMoves plan_queue(const std::vector<WaitingJob>& waiting, const std::vector<RunningJob>& running, int workers,
                      Instant now) {
  std::set<std::string_view> busy;
  int long_runs = 0;
  int routine_runs = 0;
  for (const RunningJob& run : running) {
    busy.insert(run.job.transfer);
    ++(is_backfill(run.job) || now - run.since >= kLongestRoutineRun ? long_runs : routine_runs);
  }
  const int most_long_runs = std::max(workers - 1, 1);

  QueueMoves moves;
  for (const std::size_t place : places_ordered_by(waiting, deadline_of)) {
    const Job& job = waiting[place].job;
    if (busy.contains(job.transfer) || is_resting(job, now)) continue;
    const bool has_room = long_runs + routine_runs < workers;
    const bool fits = is_backfill(job) ? has_room && long_runs < most_long_runs
                                       : has_room || (routine_runs == 0 && long_runs <= most_long_runs);
    if (fits) {
      moves.start.push_back(place);
      busy.insert(job.transfer);
      ++(is_backfill(job) ? long_runs : routine_runs);
    } else if (!is_backfill(job) && routine_runs == 0) {
      moves.give_way = choose_to_give_way(running);
      break;
    }
  }
  return moves;
}

bool may_carry_on(int crashes) {
  return crashes < kMostCrashes;
}

}  // namespace millrace::plan
