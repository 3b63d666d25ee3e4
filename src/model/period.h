#pragma once

#include <array>
#include <cstdint>

#include "base/dates.h"

namespace millrace {

enum class Aggregation : std::uint8_t { daily, weekly, monthly, total };

constexpr auto keywords(Aggregation /*tag*/) {
  return std::array{"daily", "weekly", "monthly", "total"};
}

// The week (from Monday) or month that holds `day`; otherwise the day itself.
DayRange period_of(Day day, Aggregation aggregation);

}  // namespace millrace
