#include "sandbox/meta/insights/periods.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/text.h"
#include "sandbox/meta/graph/refusal.h"

namespace millrace::sandbox::meta {
namespace {

namespace chrono = std::chrono;

constexpr int kHistoryMonths = 37;
constexpr int kLongestIncrement = 90;

// The first day of the month (1), quarter (3) or year (12) that holds `day`.
Day start_of(Day day, unsigned months) {
  const chrono::year_month_day date(day);
  return date.year() / chrono::month((((static_cast<unsigned>(date.month()) - 1) / months) * months) + 1) / 1;
}

std::map<std::string, DayRange> presets(Day today) {
  const auto last_days = [&](int days) { return DayRange{today - Days(days), today - Days(1)}; };
  const auto current = [&](unsigned months) { return DayRange{start_of(today, months), today}; };
  const auto previous = [&](unsigned months) {
    const auto last = start_of(today, months) - Days(1);
    return DayRange{start_of(last, months), last};
  };
  const Day monday = today - (chrono::weekday(today) - chrono::Monday);
  const Day sunday = today - (chrono::weekday(today) - chrono::Sunday);
  return {{"today", {today, today}},
          {"yesterday", last_days(1)},
          {"last_3d", last_days(3)},
          {"last_7d", last_days(7)},
          {"last_14d", last_days(14)},
          {"last_28d", last_days(28)},
          {"last_30d", last_days(30)},
          {"last_90d", last_days(90)},
          {"this_week_mon_today", {monday, today}},
          {"this_week_sun_today", {sunday, today}},
          {"last_week_mon_sun", {monday - Days(7), monday - Days(1)}},
          {"last_week_sun_sat", {sunday - Days(7), sunday - Days(1)}},
          {"this_month", current(1)},
          {"this_quarter", current(3)},
          {"this_year", current(12)},
          {"last_month", previous(1)},
          {"last_quarter", previous(3)},
          {"last_year", previous(12)},
          {"maximum", {add_months(today, -kHistoryMonths), today}},
          {"data_maximum", {add_months(today, -kHistoryMonths), today}}};
}

std::vector<DayRange> requested_ranges(const Request& request, Day today) {
  const auto preset = request.params.contains("date_preset") ? request.param("date_preset") : "last_30d";
  require_one_of(preset, "date_preset", date_preset_names());
  auto ranges = time_ranges_param(request);
  if (ranges.empty()) ranges.push_back(presets(today).at(preset));
  return ranges;
}

// The last day of the period that starts on `first`, before it is clipped to the range.
Day period_end(Day first, const std::string& increment) {
  if (increment.empty() || increment == "all_days") return Day::max();
  if (increment == "monthly") return add_months(start_of(first, 1), 1) - Days(1);
  const auto days = parse_number<int>(increment).value_or(0);
  if (days < 1 || days > kLongestIncrement) {
    throw Refusal(invalid_parameter("time_increment must be monthly, all_days or an integer from 1 to 90"));
  }
  return first + Days(days - 1);
}

}  // namespace

Names date_preset_names() {
  static const auto names = presets({}) | std::views::keys | std::ranges::to<Names>();
  return names;
}

DayRange requested_days(const Request& request, Day today) {
  const auto ranges = requested_ranges(request, today);
  return {std::ranges::min(ranges, {}, &DayRange::first).first, std::ranges::max(ranges, {}, &DayRange::last).last};
}

std::vector<DayRange> requested_periods(const Request& request, Day today) {
  const auto increment = request.params.contains("time_ranges") ? "all_days" : request.param("time_increment");
  std::vector<DayRange> periods;
  for (const auto& range : requested_ranges(request, today)) {
    if (range.first < add_months(today, -kHistoryMonths)) {
      throw Refusal({.code = 3018,
                     .message = "(#3018) The start date of the time range cannot be beyond 37 months from the "
                                "current date"});
    }
    for (auto first = range.first; first <= std::min(range.last, today); first = periods.back().last + Days(1)) {
      periods.push_back({first, std::min(period_end(first, increment), range.last)});
    }
  }
  return periods;
}

}  // namespace millrace::sandbox::meta
