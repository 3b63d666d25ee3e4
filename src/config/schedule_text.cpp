#include "config/schedule_text.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "config/shapes.h"

namespace millrace::config {
namespace {

using Kind = Schedule::Kind;

std::chrono::minutes parse_time_of_day(const std::string& text) {
  static const RE2 time(R"(([01]?\d|2[0-3]):([0-5]\d))");
  int hour = 0;
  int minute = 0;
  if (RE2::FullMatch(text, time, &hour, &minute)) return std::chrono::hours(hour) + std::chrono::minutes(minute);
  throw Error(ErrorKind::definition, ticked(text) + " is not a time of day", "write a time from `00:00` to `23:59`");
}

std::chrono::weekday parse_weekday(const std::string& text) {
  const Words names{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};
  if (const auto index = find_word(text, names)) return std::chrono::weekday(static_cast<unsigned>(*index) + 1);
  throw Error(ErrorKind::definition, "unknown weekday " + ticked(text), suggest(text, names));
}

int parse_day_of_month(const std::string& text) {
  constexpr int kLongestMonth = 31;
  const int day = parse_number<int>(text).value_or(0);
  if (day >= 1 && day <= kLongestMonth) return day;
  throw Error(ErrorKind::definition, ticked(text) + " is not a day of the month", "write a number from 1 to 31");
}

int parse_interval(const std::string& text) {
  const int hours = parse_number<int>(text).value_or(0);
  if (std::ranges::contains(std::array{1, 2, 3, 6, 12}, hours)) return hours;
  throw Error(ErrorKind::definition, "a schedule cannot repeat every " + ticked(text) + " hours",
              "use 2, 3, 6 or 12 hours, `hourly`, or `daily 06:00`");
}

}  // namespace

Schedule parse_schedule(std::string_view text) {
  Words words = split(to_lower(trim(text)), ' ');
  std::erase(words, "");
  const auto is = [&](std::string_view first, std::size_t size) { return words.size() == size && words[0] == first; };
  if (is("manual", 1)) return {.kind = Kind::manual};
  if (is("hourly", 1)) return {.kind = Kind::hours};
  if (is("every", 3) && (words[2] == "hours" || words[2] == "hour")) {
    return {.kind = Kind::hours, .every_hours = parse_interval(words[1])};
  }
  if (is("daily", 2)) return {.kind = Kind::daily, .time_of_day = parse_time_of_day(words[1])};
  if (is("weekly", 3)) {
    return {.kind = Kind::weekly, .weekday = parse_weekday(words[1]), .time_of_day = parse_time_of_day(words[2])};
  }
  if (is("monthly", 3)) {
    return {.kind = Kind::monthly,
            .day_of_month = parse_day_of_month(words[1]),
            .time_of_day = parse_time_of_day(words[2])};
  }
  throw Error(ErrorKind::definition, ticked(text) + " is not a schedule",
              "write `manual`, `hourly`, `every 6 hours`, `daily 06:00`, `weekly monday 06:00` or `monthly 1 06:00`");
}

}  // namespace millrace::config
