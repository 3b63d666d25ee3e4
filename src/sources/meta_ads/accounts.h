#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "model/source.h"

namespace millrace::meta_ads {

class GraphApi;

// Digits, as all of Meta's ids are.
bool is_object_id(std::string_view text);

// The digits, without `act_`.
std::optional<std::string> canonical_account_id(std::string_view text);

std::vector<Account> list_accounts(GraphApi& api, const std::stop_token& stop);

}  // namespace millrace::meta_ads
