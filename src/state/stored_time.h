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

inline Parameter stored(std::optional<Instant> instant) {
  return instant ? Parameter(stored(*instant)) : Parameter();
}

inline Day day_at(const Row& row, int column) {
  return Day(Days(row.integer(column)));
}

inline Instant instant_at(const Row& row, int column) {
  return Instant(Duration(row.integer(column)));
}

inline std::optional<Day> optional_day_at(const Row& row, int column) {
  return row.is_null(column) ? std::nullopt : std::optional(day_at(row, column));
}

inline std::optional<Instant> optional_instant_at(const Row& row, int column) {
  return row.is_null(column) ? std::nullopt : std::optional(instant_at(row, column));
}

}  // namespace millrace::state
