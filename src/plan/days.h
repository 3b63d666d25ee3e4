#pragma once

#include <optional>

#include "base/day_set.h"
#include "model/query.h"
#include "model/table_definition.h"

namespace millrace::plan {

// The days of one account on the day of a run.
class Calendar {
 public:
  Calendar(const Query& query, Day today);

  [[nodiscard]] Day today() const { return today_; }
  // The first day of the first whole period that the platform still serves.
  [[nodiscard]] Day earliest() const { return earliest_; }

  // Widened to whole periods, then cut to what can be fetched. May be empty.
  [[nodiscard]] DayRange fetchable(DayRange range) const;
  [[nodiscard]] DaySet fetchable(const DaySet& days) const;

  // The first day that a history asks for, whether or not the platform serves it.
  [[nodiscard]] Day first_of(const History& history) const;
  // For a query that takes no days, today.
  [[nodiscard]] DayRange history(const History& history) const;
  [[nodiscard]] DayRange window(int refresh_window) const;

  // The part of `days` that a fetch made today settles.
  [[nodiscard]] DayRange settled(DayRange days, int refresh_window) const;

 private:
  Aggregation aggregation_;
  bool takes_days_;
  Day today_;
  Day earliest_;
};

}  // namespace millrace::plan
