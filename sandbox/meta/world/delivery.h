#pragma once

#include <cstdint>

#include "base/dates.h"
#include "sandbox/kit/dice.h"
#include "sandbox/meta/objects.h"

namespace millrace::sandbox::meta {

// Meta refreshes its figures every quarter of an hour.
inline constexpr std::int64_t kDayQuarters = 96;

// All that figures depend on of the clock.
struct Moment {
  Day today;
  std::int64_t quarters = kDayQuarters;  // How much of today has been delivered.
};

// How an ad performs on an ordinary day. Amounts are in US cents or their like.
struct Delivery {
  std::int64_t impressions = 0;  // 0 for an ad with written figures only.
  std::int64_t cpm = 900;
  std::int64_t clicks_per_10k = 150;
  std::int64_t purchases_per_1k_clicks = 40;
  std::int64_t leads_per_1k_clicks = 10;
  unsigned first_month = 1;  // It runs in these months of every year.
  unsigned last_month = 12;
  bool video = false;

  [[nodiscard]] bool runs_on(Day day) const;
};

struct Generation {
  bool late_conversions = true;
  bool intraday_growth = true;
  std::int64_t money_step = 1;
};

// The ad's day as it is known `now`. No figure ever falls as time goes on.
Figures generate_figures(const Delivery& delivery, const Generation& generation, Dice dice, Day day, Moment now);

}  // namespace millrace::sandbox::meta
