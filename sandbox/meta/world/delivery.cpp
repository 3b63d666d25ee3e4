#include "sandbox/meta/world/delivery.h"

#include <algorithm>
#include <array>

namespace millrace::sandbox::meta {
namespace {

constexpr std::array<std::int64_t, 7> kWeekdayPercent{118, 104, 100, 98, 95, 82, 103};  // From Sunday.
constexpr std::array<std::int64_t, 12> kMonthPercent{88, 90, 96, 100, 102, 98, 94, 90, 100, 108, 135, 124};
constexpr std::int64_t kSettlingDays = 27;
constexpr std::int64_t kWholeUnitsPerDollar = 150;

unsigned month_of(Day day) {
  return static_cast<unsigned>(std::chrono::year_month_day(day).month());
}

// Thousandths of a day's conversions that are known: half on the day itself, then fewer and fewer more.
std::int64_t arrived_permille(Days age) {
  const auto remaining = std::max<std::int64_t>(kSettlingDays - age.count(), 0);
  return 1000 - (400 * remaining * remaining / (kSettlingDays * kSettlingDays)) - (100 * remaining / kSettlingDays);
}

}  // namespace

bool Delivery::runs_on(Day day) const {
  return impressions > 0 && first_month <= month_of(day) && month_of(day) <= last_month;
}

Figures generate_figures(const Delivery& delivery, const Generation& generation, Dice dice, Day day, Moment now) {
  const auto vary = [&](std::int64_t amount, std::int64_t percent) {
    return amount * dice.between(100 - percent, 100 + percent) / 100;
  };
  // Rounds up or down by chance, so that rare events happen at their rate.
  const auto permille = [&](std::int64_t amount, std::int64_t rate) {
    return ((amount * rate) + dice.between(0, 999)) / 1000;
  };
  const auto money = [&](std::int64_t cents) {
    return generation.money_step == 1 ? cents : cents * kWholeUnitsPerDollar / 100 * generation.money_step;
  };
  const auto quarters = day == now.today ? now.quarters : kDayQuarters;
  const auto so_far = [&](std::int64_t amount) { return ((amount * quarters) + kDayQuarters - 1) / kDayQuarters; };
  const auto arrived = generation.late_conversions ? arrived_permille(now.today - day) : 1000;

  const auto rhythm = kWeekdayPercent.at(std::chrono::weekday(day).c_encoding()) * kMonthPercent.at(month_of(day) - 1);
  const auto impressions = vary(delivery.impressions * rhythm / 10000, 15);
  const auto clicks = vary(impressions * delivery.clicks_per_10k / 10000, 20);
  const auto spend = vary(impressions * delivery.cpm / 1000, 10);
  const auto conversions = [&](std::int64_t rate) {
    const auto eventual = permille(clicks, vary(rate, 60));
    return permille(eventual, arrived * quarters / kDayQuarters);
  };
  const auto purchases = conversions(delivery.purchases_per_1k_clicks);
  const auto leads = conversions(delivery.leads_per_1k_clicks);
  return {.spend_cents = money(so_far(spend)),
          .impressions = so_far(impressions),
          .clicks = so_far(clicks),
          .purchases = purchases,
          .purchase_value_cents = purchases * money(dice.between(2900, 8900)),
          .leads = leads};
}

}  // namespace millrace::sandbox::meta
