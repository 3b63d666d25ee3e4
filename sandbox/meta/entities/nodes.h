#pragma once

#include <array>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>

#include "sandbox/meta/graph/params.h"
#include "sandbox/meta/world/ad_account.h"

namespace millrace::sandbox::meta {

enum class NodeType : std::uint8_t { user, account, campaign, adset, ad, creative, custom_conversion };

// Meta's names for them.
constexpr auto keywords(NodeType /*tag*/) {
  return std::array{"User", "AdAccount", "Campaign", "AdSet", "Ad", "AdCreative", "CustomConversion"};
}

// The fields that may be asked for. Those that `describe` leaves out are never set.
const Names& field_names(NodeType type);

// What a node is about. A creative belongs to the lineage's ad.
struct NodeSource {
  const AdAccount* account = nullptr;  // Null for the user.
  Lineage lineage;
  Instant now;
};

// Every field that is set. Signed URLs differ from call to call.
nlohmann::json describe(NodeType type, const NodeSource& source);

}  // namespace millrace::sandbox::meta
