#include "sources/meta_ads/grain.h"

#include <algorithm>
#include <initializer_list>

#include "base/format.h"
#include "sources/kit/problems.h"

namespace millrace::meta_ads {
namespace {

using kit::mistake;

// From Meta's notice on metric availability, in force since January 2026.
constexpr int kUsualMonths = 37;
constexpr int kUniqueOrHourlyMonths = 13;
constexpr int kFrequencyValueMonths = 6;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::contains(names, name);
}

bool is_hourly(std::string_view breakdown) {
  return breakdown.starts_with("hourly_");
}

bool is_asset(std::string_view breakdown) {
  return breakdown.ends_with("_asset");
}

bool is_demographic(std::string_view breakdown) {
  return is_one_of(breakdown, {"age", "gender"});
}

bool is_placement(std::string_view breakdown) {
  return is_one_of(breakdown, {"publisher_platform", "platform_position", "impression_device"});
}

// It multiplies the rows by dozens or more.
bool is_heavy(std::string_view breakdown) {
  return !is_demographic(breakdown) && !is_one_of(breakdown, {"country", "publisher_platform", "device_platform"});
}

bool go_together(std::string_view one, std::string_view other) {
  if (is_demographic(one)) return is_demographic(other) || is_asset(other);
  if (is_asset(one)) return is_demographic(other);
  return is_placement(one) && is_placement(other);
}

bool offers(std::string_view breakdown, const FieldSpec& metric) {
  const std::string& name = metric.api_name();
  if (is_hourly(breakdown)) return !metric.unique && !name.starts_with("video_");
  if (is_asset(breakdown)) {
    return is_one_of(name, {"impressions", "clicks", "spend", "reach", "actions", "action_values"});
  }
  if (breakdown == "frequency_value") return name == "reach";
  if (breakdown == "region") return !(name.starts_with("video_p") && name.ends_with("_watched_actions"));
  return true;
}

bool withholds(std::string_view breakdown, const FieldSpec& metric) {
  const std::string& type = metric.action_type;
  if (breakdown == "product_id") {
    return type.starts_with("app_") || type.starts_with("mobile_app_") || metric.api_name().starts_with("mobile_app_");
  }
  if (!is_hourly(breakdown) && !is_one_of(breakdown, {"region", "comscore_market"})) return false;
  return type.empty() ? metric.api_name().ends_with("_roas") : !Catalogue::get().is_on_meta(type);
}

std::string first_of(const std::vector<std::string>& breakdowns, const auto& test) {
  const auto found = std::ranges::find_if(breakdowns, test);
  return found == breakdowns.end() ? std::string() : *found;
}

}  // namespace

Grain::Grain(const std::vector<FieldSpec>& specs) {
  for (const FieldSpec& spec : specs) {
    level_ = std::max(level_, spec.level);
    if (spec.origin == Origin::breakdown && !has(spec)) breakdowns_.push_back(spec.api_name());
  }
}

bool Grain::has(const FieldSpec& spec) const {
  if (spec.origin == Origin::breakdown) return std::ranges::contains(breakdowns_, spec.api_name());
  return spec.origin != Origin::status && spec.level <= level_;
}

void Grain::check(const std::vector<FieldSpec>& specs, std::vector<TableProblem>& problems) const {
  for (const FieldSpec& spec : specs) {
    const std::string& id = spec.field.id;
    if (spec.origin == Origin::breakdown) check_combination(spec, problems);
    if (spec.field.role != FieldRole::metric) continue;
    const auto refuser = first_of(breakdowns_, [&](std::string_view breakdown) { return !offers(breakdown, spec); });
    if (!refuser.empty()) {
      problems.push_back(mistake(id, formatted("Meta does not report `{}` by `{}`", id, refuser),
                                 formatted("move `{}` to a table without `{}`", id, refuser)));
    } else if (const auto withholder = withholder_of(spec); !withholder.empty() && spec.window.empty()) {
      problems.push_back(
          kit::problem(Severity::note, id,
                       formatted("by `{}`, Meta withholds actions that happen off its apps, so `{}` is NULL or too low",
                                 withholder, id),
                       formatted("take its totals from a table without `{}`", withholder)));
    }
  }
}

void Grain::check_combination(const FieldSpec& breakdown, std::vector<TableProblem>& problems) const {
  const std::string& id = breakdown.field.id;
  const std::string& name = breakdown.api_name();
  const auto place = std::ranges::find(breakdowns_, name);
  const auto clash =
      std::find_if(breakdowns_.begin(), place, [&](std::string_view earlier) { return !go_together(earlier, name); });
  if (clash != place) {
    problems.push_back(
        mistake(id, formatted("Meta cannot break down by both `{}` and `{}`", *clash, name), "make a table for each"));
  } else if (is_placement(name) && !std::ranges::contains(breakdowns_, "publisher_platform")) {
    problems.push_back(mistake(id, formatted("Meta gives `{}` only beside `publisher_platform`", name),
                               "add `publisher_platform` to the dimensions"));
  } else if (level_ == Level::account && is_one_of(name, {"image_asset", "video_asset"})) {
    problems.push_back(mistake(id, formatted("Meta does not give `{}` for a whole account", name),
                               "add `campaign_id`, `adset_id` or `ad_id` to the dimensions"));
  }
}

std::string Grain::withholder_of(const FieldSpec& metric) const {
  return first_of(breakdowns_, [&](std::string_view breakdown) { return withholds(breakdown, metric); });
}

std::string Grain::opt_in_breakdown() const {
  return first_of(breakdowns_, [](std::string_view breakdown) {
    return is_one_of(breakdown, {"impression_device", "frequency_value", "comscore_market",
                                 "hourly_stats_aggregated_by_audience_time_zone"});
  });
}

int Grain::retention_months(const std::vector<FieldSpec>& specs) const {
  if (std::ranges::contains(breakdowns_, "frequency_value")) return kFrequencyValueMonths;
  const bool unique_by_breakdown = !breakdowns_.empty() && std::ranges::any_of(specs, &FieldSpec::unique);
  return unique_by_breakdown || std::ranges::any_of(breakdowns_, is_hourly) ? kUniqueOrHourlyMonths : kUsualMonths;
}

ChunkSize Grain::chunk_size() const {
  constexpr std::array<ChunkSize, 4> kByLevel{{{.months = 12, .accounts = 50},
                                               {.months = 12, .accounts = 25},
                                               {.months = 3, .accounts = 10},
                                               {.months = 1, .accounts = 5}}};
  ChunkSize size = kByLevel.at(std::to_underlying(level_));
  if (!breakdowns_.empty()) size.months = std::max(1, size.months / 4);
  if (std::ranges::any_of(breakdowns_, is_heavy)) size = {.months = 1, .accounts = size.accounts / 2};
  return size;
}

}  // namespace millrace::meta_ads
