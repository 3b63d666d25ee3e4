#include "sandbox/meta/insights/query.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/format.h"
#include "base/keywords.h"
#include "sandbox/meta/graph/refusal.h"
#include "sandbox/meta/insights/breakdowns.h"
#include "sandbox/meta/insights/periods.h"

namespace millrace::sandbox::meta {
namespace {

constexpr int kUniqueHistoryMonths = 13;
constexpr int kFrequencyHistoryMonths = 6;

// Those without a window are accepted and report nothing.
const std::map<std::string, std::optional<Window>>& attribution_windows() {
  static const std::map<std::string, std::optional<Window>> windows{
      {"1d_click", Window::click_1d}, {"7d_click", Window::click_7d},     {"28d_click", Window::click_28d},
      {"1d_view", Window::view_1d},   {"1d_ev", Window::engaged_view_1d}, {"7d_view", std::nullopt},
      {"28d_view", std::nullopt},     {"default", std::nullopt}};
  return windows;
}

Level read_level(const Request& request, Level node) {
  if (!request.params.contains("level")) return node;
  require_one_of(request.param("level"), "level", keywords(Level{}) | std::ranges::to<Names>());
  return std::max(parse_keyword<Level>(request.param("level")).value_or(node), node);
}

void read_fields(const Request& request, InsightsQuery& query) {
  auto names = list_param(request, "fields");
  if (names.empty()) names = {"account_id", "campaign_id", "adset_id", "ad_id", "impressions", "spend"};
  for (const auto& name : names) {
    if (const auto* attribute = find_attribute(name)) {
      if (attribute->level <= query.level && !std::ranges::contains(query.attributes, attribute)) {
        query.attributes.push_back(attribute);
      }
    } else if (const auto* metric = find_metric(name)) {
      if (!std::ranges::contains(query.metrics, metric)) query.metrics.push_back(metric);
    } else if (name != "date_start" && name != "date_stop") {
      throw Refusal(unknown_insights_field(name));
    }
  }
}

const Metric* find_scalar(std::string_view name) {
  const auto* metric = find_metric(name);
  return metric != nullptr && metric->layout == Layout::scalar ? metric : nullptr;
}

void add_filter(const FilterClause& clause, InsightsQuery& query) {
  const auto own_prefix = formatted("{}.", name_of(query.level));
  const auto unprefixed = clause.field.substr(clause.field.starts_with(own_prefix) ? own_prefix.size() : 0);
  if (auto filter = ObjectFilter::parse(clause)) {
    query.shows_retired = query.shows_retired || filter->is_on_status_of(query.level);
    query.object_filters.push_back(std::move(*filter));
  } else if (const auto* metric = find_scalar(unprefixed)) {
    check_number_clause(clause);
    query.metric_filters.push_back({.metric = metric, .clause = clause});
  } else if (clause.field == "action_type") {
    check_set_clause(clause);
    query.action_filters.push_back(clause);
  } else {
    throw Refusal(unsupported_filter(clause));
  }
}

std::optional<InsightsQuery::Order> read_order(const Request& request) {
  const auto keys = list_param(request, "sort");
  if (keys.empty()) return std::nullopt;
  const auto& key = keys.front();
  const bool descending = key.ends_with("_descending");
  const auto* metric = find_scalar(descending || key.ends_with("_ascending") ? key.substr(0, key.rfind('_')) : key);
  if (keys.size() > 1 || metric == nullptr) throw Refusal(invalid_parameter("sort must name a single metric"));
  return InsightsQuery::Order{.metric = metric, .descending = descending};
}

bool is_served_with(const Metric& metric, const std::string& breakdown) {
  const auto name = metric.name;
  if (is_hourly(breakdown)) return !metric.unique && !name.contains("video") && !name.contains("thruplay");
  if (is_asset(breakdown)) {
    return std::ranges::contains(std::array{"impressions", "clicks", "spend", "reach", "actions", "action_values"},
                                 name);
  }
  if (breakdown == "frequency_value") return name == "reach";
  return breakdown != "region" || !name.starts_with("video_p") || name.starts_with("video_play");
}

void apply_breakdown_limits(InsightsQuery& query, const std::string& breakdown, Day since, Day today) {
  const auto require_within = [&](int months, std::string_view what) {
    if (since >= add_months(today, -months)) return;
    throw Refusal(invalid_parameter(formatted("{} is only available for the last {} months", what, months)));
  };
  if (is_hourly(breakdown)) require_within(kUniqueHistoryMonths, breakdown);
  if (breakdown == "frequency_value") require_within(kFrequencyHistoryMonths, breakdown);
  for (const auto* metric : query.metrics) {
    if (!is_served_with(*metric, breakdown)) {
      throw Refusal(invalid_parameter(formatted("{} cannot be requested with breakdown {}", metric->name, breakdown)));
    }
    if (metric->is_reach()) {
      query.omits_reach = since < add_months(today, -kUniqueHistoryMonths);
    } else if (metric->unique) {
      require_within(kUniqueHistoryMonths, formatted("{} with breakdowns", metric->name));
    }
  }
}

void read_breakdowns(const Request& request, Day today, InsightsQuery& query) {
  query.breakdowns = enum_list_param(request, "breakdowns", breakdown_names());
  query.action_breakdowns = enum_list_param(request, "action_breakdowns", action_breakdown_names());
  std::erase(query.action_breakdowns, "action_type");
  check_combination(query.breakdowns, query.action_breakdowns);
  for (const auto& breakdown : query.breakdowns) {
    apply_breakdown_limits(query, breakdown, requested_days(request, today).first, today);
  }
}

void read_windows(const Request& request, InsightsQuery& query) {
  const auto names = enum_list_param(request, "action_attribution_windows", attribution_window_names());
  for (const auto& [name, window] : attribution_windows()) {
    if (window && std::ranges::contains(names, name)) query.windows.emplace_back(name, *window);
  }
}

}  // namespace

InsightsQuery parse_insights_query(const Request& request, const AdAccount& account, Place node) {
  const auto today = account.moment(request.time).today;
  InsightsQuery query{.level = read_level(request, node.level), .periods = requested_periods(request, today)};
  query.shows_retired = query.level == node.level;
  read_fields(request, query);
  read_breakdowns(request, today, query);
  read_windows(request, query);
  for (const auto& clause : filtering_param(request)) add_filter(clause, query);
  if (node.level != Level::account) {
    add_filter({.field = formatted("{}.id", name_of(node.level)), .op = "EQUAL", .values = {account.object(node).id}},
               query);
  }
  query.order = read_order(request);
  return query;
}

Names attribution_window_names() {
  return attribution_windows() | std::views::keys | std::ranges::to<Names>();
}

Names action_breakdown_names() {
  return {"action_type",     "action_device",     "action_destination",      "action_target_id",
          "action_reaction", "action_video_type", "action_carousel_card_id", "action_carousel_card_name"};
}

}  // namespace millrace::sandbox::meta
