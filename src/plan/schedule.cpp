#include "plan/schedule.h"

#include "base/format.h"

namespace millrace::plan {
namespace {

namespace chrono = std::chrono;
using Kind = Schedule::Kind;
using LocalTime = chrono::local_time<chrono::minutes>;

bool falls_on(const Schedule& schedule, chrono::local_days day) {
  if (schedule.kind == Kind::weekly) return chrono::weekday(day) == schedule.weekday;
  if (schedule.kind != Kind::monthly) return true;
  const chrono::year_month_day date(day);
  const chrono::day last = (date.year() / date.month() / chrono::last).day();
  return date.day() == std::min(chrono::day(static_cast<unsigned>(schedule.day_of_month)), last);
}

// The schedule's first reading of a wall clock later than `after`.
LocalTime next_reading(const Schedule& schedule, LocalTime after) {
  auto day = chrono::floor<Days>(after);
  if (schedule.kind == Kind::hours) {
    const chrono::hours step(schedule.every_hours);
    return day + ((after - day) / step + 1) * step;
  }
  while (!falls_on(schedule, day) || day + schedule.time_of_day <= after) day += Days(1);
  return day + schedule.time_of_day;
}

LocalTime reading_at(const chrono::time_zone& zone, Instant instant) {
  return chrono::floor<chrono::minutes>(zone.to_local(instant));
}

}  // namespace

std::optional<Instant> next_slot(const Schedule& schedule, const chrono::time_zone& zone, Instant after) {
  if (schedule.kind == Kind::manual) return std::nullopt;
  for (LocalTime reading = reading_at(zone, after);;) {
    reading = next_reading(schedule, reading);
    if (const Instant slot = zone.to_sys(reading, chrono::choose::earliest); slot > after) return slot;
  }
}

const chrono::time_zone& zone_of(const Definitions& definitions, const TransferDefinition& transfer) {
  return *find_named(definitions.destinations, transfer.destination)->timezone;
}

std::string describe(const Schedule& schedule) {
  const std::string time = formatted("{:%R}", schedule.time_of_day);
  switch (schedule.kind) {
    case Kind::manual: return "manual";
    case Kind::hours: return schedule.every_hours == 1 ? "hourly" : formatted("every {} hours", schedule.every_hours);
    case Kind::daily: return "daily " + time;
    case Kind::weekly: return to_lower(formatted("weekly {:%A} {}", schedule.weekday, time));
    case Kind::monthly: return formatted("monthly {} {}", schedule.day_of_month, time);
  }
  std::unreachable();
}

}  // namespace millrace::plan
