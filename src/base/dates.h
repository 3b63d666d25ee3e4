#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace millrace {

using Day = std::chrono::sys_days;
using Days = std::chrono::days;
using Duration = std::chrono::microseconds;
using Instant = std::chrono::sys_time<Duration>;

// Both ends are included.
struct DayRange {
  Day first;
  Day last;

  [[nodiscard]] bool empty() const { return last < first; }
  [[nodiscard]] int size() const { return empty() ? 0 : static_cast<int>((last - first).count()) + 1; }
  [[nodiscard]] bool contains(Day day) const { return first <= day && day <= last; }
  auto operator<=>(const DayRange&) const = default;
};

// Exactly YYYY-MM-DD.
std::optional<Day> parse_day(std::string_view text);

// ISO 8601 with seconds optional and an offset (Z, +01:00 or -0800) required.
std::optional<Instant> parse_instant(std::string_view text);

std::string to_text(Day day);
// "2026-03-09 to 2026-03-20", or one day alone.
std::string to_text(DayRange range);
// UTC, with a fraction only if there is one: 2026-03-08T07:00:00Z.
std::string to_text(Instant instant);

// The 31st becomes the last day of a shorter month.
Day add_months(Day day, int months);

// Null if `name` is not an IANA zone. Ignores letter case.
const std::chrono::time_zone* find_zone(std::string_view name);

Day day_in(const std::chrono::time_zone& zone, Instant instant);

}  // namespace millrace
