#pragma once

#include <cstdint>
#include <optional>

#include "base/dates.h"
#include "state/sqlite.h"

namespace millrace::state {

inline std::int64_t stored(Day day) {
  return day.time_since_epoch().count();
}

inline std::int64_t stored(Instant instant) {
  return instant.time_since_epoch().count();
}

inline Parameter stored(std::optional<Day> day) {
  return day ? Parameter(stored(*day)) : Parameter();
}

inline Day day_at(const Row& row, int column) {
  return Day(Days(row.integer(column)));
}

inline Instant instant_at(const Row& row, int column) {
  return Instant(Duration(row.integer(column)));
}

}  // namespace millrace::state
