#include "sources/meta_ads/insights_request.h"

#include <algorithm>

#include "base/format.h"
#include "sources/kit/json.h"

namespace millrace::meta_ads {
namespace {

std::string time_increment(Aggregation aggregation) {
  switch (aggregation) {
    case Aggregation::daily: return "1";
    case Aggregation::weekly: return "7";  // Counted from `since`, which is always a Monday.
    case Aggregation::monthly: return "monthly";
    case Aggregation::total: break;
  }
  return "all_days";
}

}  // namespace

InsightsRequest InsightsRequest::of(const Query& query, const std::vector<FieldSpec>& specs, DayRange days) {
  const Grain grain(specs);
  InsightsRequest request{.level = grain.level(),
                          .fields = {id_field(grain.level())},  // Tells rows that look alike from repeats.
                          .breakdowns = grain.breakdowns(),
                          .aggregation = query.aggregation,
                          .filtering = Filtering(query.pushed_filters),
                          .days = days};
  for (const FieldSpec& spec : specs) {
    if (spec.origin != Origin::breakdown) request.fields.insert(spec.api_name());
    if (!spec.window.empty() && !std::ranges::contains(request.windows, spec.window)) {
      request.windows.push_back(spec.window);
    }
  }
  request.filtering.include_all(request.level);
  return request;
}

InsightsRequest InsightsRequest::listing_of(Level objects) const {
  // An object has a row only if something asked for is not zero, and conversions can come on days with no delivery.
  InsightsRequest listing{.level = objects,
                          .fields = {id_field(objects), "impressions", "spend", "actions"},
                          .windows = windows,
                          .filtering = filtering,
                          .days = days};
  listing.filtering.include_all(objects);
  return listing;
}

http::Pairs InsightsRequest::shape() const {
  http::Pairs pairs{{"level", std::string(name_of(level))},
                    {"fields", join(fields, ",")},
                    {"time_increment", time_increment(aggregation)}};
  if (!breakdowns.empty()) pairs.emplace_back("breakdowns", join(breakdowns, ","));
  if (!windows.empty()) pairs.emplace_back("action_attribution_windows", kit::to_json(windows));
  if (auto json = filtering.to_json(); !json.empty()) pairs.emplace_back("filtering", std::move(json));
  return pairs;
}

http::Pairs InsightsRequest::parameters() const {
  http::Pairs pairs = shape();
  pairs.emplace_back("time_range",
                     formatted(R"({{"since":"{}","until":"{}"}})", to_text(days.first), to_text(days.last)));
  return pairs;
}

}  // namespace millrace::meta_ads
