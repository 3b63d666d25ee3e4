#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sandbox/meta/graph/filters.h"
#include "sandbox/meta/insights/fields.h"

namespace millrace::sandbox::meta {

// An insights request that Meta would accept.
struct InsightsQuery {
  struct MetricFilter {
    const Metric* metric;
    FilterClause clause;
  };
  struct Order {
    const Metric* metric;
    bool descending;
  };

  Level level = Level::account;
  std::vector<DayRange> periods;
  std::vector<const Attribute*> attributes;
  std::vector<const Metric*> metrics;
  Names breakdowns;
  Names action_breakdowns;  // Other than `action_type`.
  std::vector<std::pair<std::string, Window>> windows;
  std::vector<ObjectFilter> object_filters;
  std::vector<MetricFilter> metric_filters;
  std::vector<FilterClause> action_filters;
  std::optional<Order> order;
  bool shows_retired = false;  // Whether archived and deleted objects may have rows.
  bool omits_reach = false;    // Reach was asked for with a breakdown, too far back.
};

// `node` is what the edge hangs on: the account, or one of its objects. Throws Refusal.
InsightsQuery parse_insights_query(const Request& request, const AdAccount& account, Place node);

Names attribution_window_names();
Names action_breakdown_names();

}  // namespace millrace::sandbox::meta
