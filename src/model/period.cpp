#include "model/period.h"

namespace millrace {

DayRange period_of(Day day, Aggregation aggregation) {
  if (aggregation == Aggregation::weekly) {
    const Day monday = day - (std::chrono::weekday(day) - std::chrono::Monday);
    return {monday, monday + Days(6)};
  }
  if (aggregation == Aggregation::monthly) {
    const std::chrono::year_month_day date(day);
    return {date.year() / date.month() / 1, date.year() / date.month() / std::chrono::last};
  }
  return {day, day};
}

}  // namespace millrace
