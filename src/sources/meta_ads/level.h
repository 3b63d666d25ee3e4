#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/keywords.h"

namespace millrace::meta_ads {

// From coarse to fine.
enum class Level : std::uint8_t { account, campaign, adset, ad };

constexpr auto keywords(Level /*tag*/) {
  return std::array{"account", "campaign", "adset", "ad"};
}

// "campaign_id", for instance.
inline std::string id_field(Level level) {
  return std::string(name_of(level)) + "_id";
}

// Every effective status that a campaign, an ad set or an ad can have.
inline std::vector<std::string> statuses_of(Level level) {
  std::vector<std::string> statuses{"ACTIVE", "PAUSED", "DELETED", "ARCHIVED", "IN_PROCESS", "WITH_ISSUES"};
  if (level >= Level::adset) statuses.emplace_back("CAMPAIGN_PAUSED");
  if (level == Level::ad) {
    statuses.insert(statuses.end(),
                    {"ADSET_PAUSED", "PENDING_REVIEW", "DISAPPROVED", "PREAPPROVED", "PENDING_BILLING_INFO"});
  }
  return statuses;
}

}  // namespace millrace::meta_ads
