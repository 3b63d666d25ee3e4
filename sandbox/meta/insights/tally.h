#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sandbox/kit/dice.h"
#include "sandbox/meta/objects.h"

namespace millrace::sandbox::meta {

// Why a conversion was credited. The first three make up its `value`, as under a 7-day click, 1-day view setting.
enum class Credit : std::uint8_t { click_day_1, click_days_2_to_7, view, click_days_8_to_28, engaged_view };
inline constexpr std::uint8_t kCredits = 5;

// What can be summed. Each is a whole number for one ad and day, so every level and breakdown adds up exactly.
enum class Measure : std::uint8_t {
  spend,
  impressions,
  clicks,
  link_clicks,
  outbound_clicks,
  landing_views,
  engagements,
  reactions,
  comments,
  shares,
  saves,
  conversations,
  recallers,
  video_plays,
  video_2s,
  video_3s,
  video_15s,
  video_30s,
  video_p25,
  video_p50,
  video_p75,
  video_p95,
  video_p100,
  video_seconds,
  // Off-site conversions take a slot per Credit.
  purchases,
  purchase_value = purchases + kCredits,
  leads = purchase_value + kCredits,
};

constexpr std::size_t slot_of(Measure measure, Credit credit = {}) {
  return static_cast<std::size_t>(measure) + static_cast<std::size_t>(credit);
}

constexpr bool is_conversion(Measure measure) {
  return measure >= Measure::purchases;
}

using Counts = std::array<std::int64_t, slot_of(Measure::leads) + kCredits>;

// Every measure of one ad's day, from its main figures.
Counts expand(const Figures& figures, bool video, Dice dice);

// `amount` x `part` / `whole`, rounded down.
std::int64_t share(std::int64_t amount, std::int64_t part, std::int64_t whole);

enum class Window : std::uint8_t { setting, click_1d, click_7d, click_28d, view_1d, engaged_view_1d };

// A sum over ads and days.
class Tally {
 public:
  void add(const Counts& counts);

  [[nodiscard]] bool empty() const { return counts_ == Counts{}; }
  [[nodiscard]] std::int64_t amount(Measure measure, Window window = Window::setting) const;
  // Audiences overlap, so this is above the largest part's reach and below the sum.
  [[nodiscard]] std::int64_t reach() const;
  // How many people were behind so many events.
  [[nodiscard]] std::int64_t people(std::int64_t events) const;

 private:
  Counts counts_{};
  std::int64_t summed_reach_ = 0;
  std::int64_t largest_reach_ = 0;
};

}  // namespace millrace::sandbox::meta
