#pragma once

#include <set>
#include <string>
#include <vector>

#include "http/transport.h"
#include "sources/meta_ads/filtering.h"
#include "sources/meta_ads/grain.h"

namespace millrace::meta_ads {

// One question to the insights edge. Splitting copies it and narrows the days or the filtering, so nothing is lost.
struct InsightsRequest {
  Level level = Level::account;
  std::set<std::string> fields;
  std::vector<std::string> breakdowns;
  std::vector<std::string> windows;
  Aggregation aggregation = Aggregation::total;
  Filtering filtering;
  DayRange days;

  static InsightsRequest of(const Query& query, const std::vector<FieldSpec>& specs, DayRange days);

  // Asks which campaigns, ad sets or ads this one covers. Unlike their own lists, it finds deleted ones too.
  [[nodiscard]] InsightsRequest listing_of(Level objects) const;

  // All but the days.
  [[nodiscard]] http::Pairs shape() const;
  [[nodiscard]] http::Pairs parameters() const;
};

}  // namespace millrace::meta_ads
