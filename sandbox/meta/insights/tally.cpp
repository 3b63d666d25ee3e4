#include "sandbox/meta/insights/tally.h"

#include <algorithm>
#include <functional>

namespace millrace::sandbox::meta {
namespace {

using enum Measure;

struct Ratio {
  Measure measure;
  Measure of;
  std::int64_t percent;
};

constexpr auto kRatios = std::to_array<Ratio>({
    {link_clicks, clicks, 80},
    {outbound_clicks, link_clicks, 92},
    {landing_views, outbound_clicks, 78},
    {engagements, clicks, 135},
    {reactions, clicks, 36},
    {comments, clicks, 5},
    {shares, clicks, 6},
    {saves, clicks, 8},
    {conversations, clicks, 2},
    {recallers, impressions, 4},
});

constexpr auto kVideoRatios = std::to_array<Ratio>({
    {video_plays, impressions, 88},
    {video_2s, video_plays, 41},
    {video_3s, video_plays, 32},
    {video_p25, video_plays, 19},
    {video_15s, video_plays, 12},
    {video_p50, video_plays, 10},
    {video_p75, video_plays, 7},
    {video_30s, video_plays, 6},
    {video_p95, video_plays, 5},
    {video_p100, video_plays, 4},
    {video_seconds, video_plays, 540},
});

void credit_conversions(Counts& counts, Measure measure, std::int64_t total, std::int64_t luck) {
  const auto percent = [&](std::int64_t amount, std::int64_t rate) { return ((amount * rate) + luck) / 100; };
  const auto viewed = percent(total, 20);
  const auto same_day = percent(total - viewed, 70);
  std::ranges::copy(std::array{same_day, total - viewed - same_day, viewed, percent(total, 12), percent(total, 5)},
                    &counts.at(slot_of(measure)));
}

// Each credit's purchases carry their share of the value.
void credit_value(Counts& counts, const Figures& figures) {
  if (figures.purchases == 0) {
    counts.at(slot_of(purchase_value)) = figures.purchase_value_cents;
    return;
  }
  std::int64_t sales = 0;
  std::int64_t given = 0;
  for (std::size_t credit = 0; credit < kCredits; ++credit) {
    sales += counts.at(slot_of(purchases) + credit);
    const auto due = share(figures.purchase_value_cents, sales, figures.purchases);
    counts.at(slot_of(purchase_value) + credit) = due - given;
    given = due;
  }
}

}  // namespace

std::int64_t share(std::int64_t amount, std::int64_t part, std::int64_t whole) {
  return static_cast<std::int64_t>(static_cast<__int128>(amount) * part / whole);
}

Counts expand(const Figures& figures, bool video, Dice dice) {
  Counts counts{figures.spend_cents, figures.impressions, figures.clicks};
  if (figures == Figures{}) return counts;
  const auto luck = dice.between(0, 99);
  const auto derive = [&](const Ratio& ratio) {
    counts.at(slot_of(ratio.measure)) = ((counts.at(slot_of(ratio.of)) * ratio.percent) + luck) / 100;
  };
  std::ranges::for_each(kRatios, derive);
  if (video) std::ranges::for_each(kVideoRatios, derive);
  credit_conversions(counts, purchases, figures.purchases, luck);
  credit_conversions(counts, leads, figures.leads, luck);
  credit_value(counts, figures);
  return counts;
}

void Tally::add(const Counts& counts) {
  std::ranges::transform(counts_, counts, counts_.begin(), std::plus());
  const auto shown = counts.at(slot_of(impressions));
  const auto reached = shown - (shown / 5);
  summed_reach_ += reached;
  largest_reach_ = std::max(largest_reach_, reached);
}

std::int64_t Tally::amount(Measure measure, Window window) const {
  const auto credited = [&](Credit credit) { return counts_.at(slot_of(measure, credit)); };
  if (!is_conversion(measure)) {
    const bool follows_view = measure >= video_plays;
    const bool in_window = follows_view ? window == Window::view_1d : window <= Window::click_28d;
    return window == Window::setting || in_window ? counts_.at(slot_of(measure)) : 0;
  }
  const auto week = credited(Credit::click_day_1) + credited(Credit::click_days_2_to_7);
  switch (window) {
    case Window::setting: return week + credited(Credit::view);
    case Window::click_1d: return credited(Credit::click_day_1);
    case Window::click_7d: return week;
    case Window::click_28d: return week + credited(Credit::click_days_8_to_28);
    case Window::view_1d: return credited(Credit::view);
    case Window::engaged_view_1d: return credited(Credit::engaged_view);
  }
  return 0;
}

std::int64_t Tally::reach() const {
  return largest_reach_ + ((summed_reach_ - largest_reach_) * 3 / 5);
}

std::int64_t Tally::people(std::int64_t events) const {
  const auto shown = amount(impressions);
  return events == 0 || shown == 0 ? events : std::max<std::int64_t>(share(events, reach(), shown), 1);
}

}  // namespace millrace::sandbox::meta
