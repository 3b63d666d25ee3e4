#include "plan/days.h"

#include <algorithm>

namespace millrace::plan {
namespace {

// Yesterday is still filling in on most platforms, however short the window.
constexpr int kLeastDaysToSettle = 2;

Day first_of_last_months(Day today, int months) {
  return add_months(today, -months) + Days(1);
}

Day first_whole_period_from(Day day, Aggregation aggregation) {
  return period_of(day - Days(1), aggregation).last + Days(1);
}

}  // namespace

Calendar::Calendar(const Query& query, Day today)
    : aggregation_(query.aggregation),
      takes_days_(query.takes_days),
      today_(today),
      earliest_(takes_days_ ? first_whole_period_from(first_of_last_months(today, query.retention_months), aggregation_)
                            : today) {}

DayRange Calendar::fetchable(DayRange range) const {
  range.last = std::min(range.last, today_);
  if (range.empty()) return range;
  return {std::max(period_of(range.first, aggregation_).first, earliest_),
          std::min(period_of(range.last, aggregation_).last, today_)};
}

DaySet Calendar::fetchable(const DaySet& days) const {
  DaySet widened;
  for (const DayRange range : days.ranges()) widened.add(fetchable(range));
  return widened;
}

Day Calendar::first_of(const History& history) const {
  if (!takes_days_) return today_;
  switch (history.kind) {
    case History::Kind::days: return today_ - Days(history.count - 1);
    case History::Kind::months: return first_of_last_months(today_, history.count);
    case History::Kind::since: return history.since;
    case History::Kind::all: break;
  }
  return earliest_;
}

DayRange Calendar::history(const History& history) const {
  return fetchable({first_of(history), today_});
}

DayRange Calendar::window(int refresh_window) const {
  return fetchable({today_ - Days(refresh_window - 1), today_});
}

DayRange Calendar::settled(DayRange days, int refresh_window) const {
  const Day first_open = today_ - Days(std::max(refresh_window - 1, kLeastDaysToSettle)) + Days(1);
  return {days.first, std::min(days.last, period_of(first_open, aggregation_).first - Days(1))};
}

}  // namespace millrace::plan
