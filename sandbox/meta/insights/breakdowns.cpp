#include "sandbox/meta/insights/breakdowns.h"

#include <algorithm>
#include <functional>
#include <map>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/kit/json_text.h"
#include "sandbox/meta/graph/refusal.h"

namespace millrace::sandbox::meta {
namespace {

// A way to cut the audience, which one or several breakdowns describe.
struct Axis {
  struct Part {
    std::int64_t weight = 0;
    Names values;  // One per breakdown.
  };

  Names breakdowns;
  std::vector<Part> parts;
};

Axis demographics() {
  Axis axis{.breakdowns = {"age", "gender"}};
  const std::map<std::string, std::int64_t> ages{{"18-24", 5}, {"25-34", 12}, {"35-44", 10},
                                                 {"45-54", 6}, {"55-64", 4},  {"65+", 2}};
  for (const auto& [age, weight] : ages) {
    axis.parts.push_back({weight * 4, {age, "female"}});
    axis.parts.push_back({weight * 3, {age, "male"}});
  }
  axis.parts.push_back({2, {"Unknown", "unknown"}});
  return axis;
}

Axis hours(const std::string& breakdown) {
  Axis axis{.breakdowns = {breakdown}};
  for (int hour = 0; hour < 24; ++hour) {
    axis.parts.push_back({hour < 7 ? 2 : hour / 2, {formatted("{0:02}:00:00 - {0:02}:59:59", hour)}});
  }
  return axis;
}

// Asset values are JSON objects; here `key` is what tells two apart.
Axis assets(const std::string& breakdown, std::string_view key, std::string_view first, std::string_view second) {
  const auto asset = [&](std::string_view value, int number) {
    return formatted(R"({{"{}":"{}","id":"61{}{}"}})", key, value, Dice().of(breakdown).between(10000, 99999), number);
  };
  return {{breakdown}, {{3, {asset(first, 1)}}, {2, {asset(second, 2)}}}};
}

const std::vector<Axis>& fixed_axes() {
  static const std::vector<Axis> axes{
      demographics(),
      {{"publisher_platform", "platform_position", "impression_device", "device_platform"},
       {{18, {"facebook", "feed", "iphone", "mobile_app"}},
        {14, {"facebook", "feed", "android_smartphone", "mobile_app"}},
        {9, {"facebook", "feed", "desktop", "desktop"}},
        {7, {"facebook", "facebook_reels", "android_smartphone", "mobile_app"}},
        {17, {"instagram", "feed", "iphone", "mobile_app"}},
        {15, {"instagram", "instagram_stories", "iphone", "mobile_app"}},
        {16, {"instagram", "instagram_reels", "android_smartphone", "mobile_app"}},
        {4, {"audience_network", "an_classic", "android_tablet", "mobile_web"}}}},
      {{"region"}, {{5, {"California"}}, {3, {"New York"}}, {2, {"Québec"}}, {1, {"Unknown"}}}},
      {{"comscore_market"}, {{5, {"Los Angeles, CA"}}, {4, {"New York, NY"}}, {2, {"Denver, CO"}}}},
      {{"product_id"}, {{5, {"1001, Trail boots"}}, {3, {"1002, Rain shell"}}, {2, {"1003, Day pack"}}}},
      {{"frequency_value"}, {{12, {"1"}}, {5, {"2"}}, {2, {"3"}}, {1, {"6-10"}}}},
      hours("hourly_stats_aggregated_by_advertiser_time_zone"),
      hours("hourly_stats_aggregated_by_audience_time_zone"),
      assets("image_asset", "hash", "5d1f0c7a9b3e4d62", "c08e27b1f64a9d35"),
      assets("video_asset", "video_id", "7100000000000001", "7100000000000002"),
      assets("body_asset", "text", "Made for long days outside.", "Free returns for 60 days."),
      assets("title_asset", "text", "New this season", "Our best sellers"),
      assets("description_asset", "text", "Ships tomorrow", "Repairs for life"),
      assets("call_to_action_asset", "name", "SHOP_NOW", "LEARN_MORE"),
      assets("link_url_asset", "website_url", "https://shop.example/new", "https://shop.example/sale"),
  };
  return axes;
}

Axis countries(const AdAccount& account) {
  const auto [first, second, third] = account.markets();
  Axis axis{{"country"}, {{7, {first}}, {2, {second}}, {1, {third}}}};
  for (const auto& country : account.written_countries()) axis.parts.push_back({0, {country}});
  return axis;
}

std::string member(std::string_view breakdown, std::string_view value) {
  return formatted(R"(,"{}":{})", breakdown, is_asset(breakdown) ? std::string(value) : json_string(value));
}

using WeightedLabels = std::vector<std::pair<std::int64_t, std::string>>;

// Cuts every slice along one more axis. It stays as it is if none of the axis's breakdowns is wanted.
WeightedLabels cut(const WeightedLabels& slices, const Axis& axis, const Names& wanted) {
  if (std::ranges::find_first_of(axis.breakdowns, wanted) == axis.breakdowns.end()) return slices;
  WeightedLabels finer;
  for (const auto& [weight, label] : slices) {
    for (const auto& part : axis.parts) {
      auto& slice = finer.emplace_back(weight * part.weight, label);
      for (std::size_t index = 0; index < axis.breakdowns.size(); ++index) {
        const auto& breakdown = axis.breakdowns[index];
        if (std::ranges::contains(wanted, breakdown)) slice.second += member(breakdown, part.values[index]);
      }
    }
  }
  return finer;
}

}  // namespace

Names breakdown_names() {
  Names names{"country"};
  for (const auto& axis : fixed_axes()) names.append_range(axis.breakdowns);
  return names;
}

bool is_hourly(std::string_view breakdown) {
  return breakdown.starts_with("hourly_");
}

bool is_asset(std::string_view breakdown) {
  return breakdown.ends_with("_asset");
}

void check_combination(const Names& breakdowns, const Names& action_breakdowns) {
  const auto count = [&](const Names& names) {
    return std::ranges::count_if(names, [&](const auto& name) { return std::ranges::contains(breakdowns, name); });
  };
  const auto size = std::ssize(breakdowns);
  const auto placements = count({"publisher_platform", "platform_position", "impression_device"});
  const auto assets = std::min<std::ptrdiff_t>(std::ranges::count_if(breakdowns, is_asset), 1);
  const bool is_served = placements > 0
                             ? placements == size && count({"publisher_platform"}) == 1 && action_breakdowns.empty()
                             : size <= 1 || count({"age", "gender"}) + assets == size;
  if (is_served) return;
  Names columns{"action_type"};
  columns.append_range(action_breakdowns);
  columns.append_range(breakdowns);
  throw Refusal(invalid_parameter(
      formatted("Current combination of data breakdown columns ({}) is invalid", join(columns, ", "))));
}

Segments::Segments(const Names& breakdowns, const AdAccount& account)
    : money_step_(account.money_step()),
      by_country_(std::ranges::contains(breakdowns, "country")),
      hides_conversions_(std::ranges::contains(breakdowns, "region") || std::ranges::any_of(breakdowns, is_hourly)) {
  auto slices = cut({{1, ""}}, countries(account), breakdowns);
  for (const auto& axis : fixed_axes()) slices = cut(slices, axis, breakdowns);
  std::int64_t cumulative_weight = 0;
  for (const auto& [weight, label] : slices) {
    const auto segment = static_cast<std::size_t>(std::ranges::find(labels_, label) - labels_.begin());
    if (segment == labels_.size()) labels_.push_back(label);
    cumulative_weight += weight;
    slices_.push_back({.segment = segment, .cumulative_weight = cumulative_weight});
  }
}

// What the slices up to a cumulative weight get together. `luck` moves the rounding, so single events land anywhere.
Counts Segments::up_to(const Counts& counts, std::int64_t weight, std::int64_t luck) const {
  const auto whole = slices_.back().cumulative_weight;
  if (weight == whole) return counts;
  Counts dealt{};
  std::ranges::transform(counts, dealt.begin(), [&](std::int64_t total) { return ((total * weight) + luck) / whole; });
  auto& spend = dealt.at(slot_of(Measure::spend));
  spend -= spend % money_step_;
  for (std::size_t credit = 0; credit < kCredits; ++credit) {
    const auto sales = slot_of(Measure::purchases) + credit;
    const auto value = slot_of(Measure::purchase_value) + credit;
    if (counts.at(sales) > 0) dealt.at(value) = share(counts.at(value), dealt.at(sales), counts.at(sales));
  }
  return dealt;
}

void Segments::deal(Counts counts, std::string_view country, Dice dice, std::span<Tally> tallies) const {
  if (slices_.size() == 1) {
    tallies.front().add(counts);
    return;
  }
  if (by_country_ && !country.empty()) {
    const auto segment = std::ranges::find(labels_, member("country", country)) - labels_.begin();
    tallies[static_cast<std::size_t>(segment)].add(counts);
    return;
  }
  if (hides_conversions_) std::ranges::fill(std::span(counts).subspan(slot_of(Measure::purchases)), 0);
  const auto luck = dice.of("segments").between(0, slices_.back().cumulative_weight - 1);
  Counts dealt{};
  for (const auto& slice : slices_) {
    const auto due = up_to(counts, slice.cumulative_weight, luck);
    Counts part{};
    std::ranges::transform(due, dealt, part.begin(), std::minus());
    tallies[slice.segment].add(part);
    dealt = due;
  }
}

}  // namespace millrace::sandbox::meta
