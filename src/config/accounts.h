#pragma once

#include <optional>
#include <string>

#include "config/shapes.h"
#include "model/definitions.h"

namespace millrace::config {

std::optional<std::string> read_account_id(const std::string& text, int line, const Platform& platform,
                                           Findings& findings);

// From a transfer's `accounts` and `exclude`. After a mistake it selects every account, so that no other follows.
AccountSelection read_accounts(const Keys& keys, const Platform& platform, Findings& findings);

}  // namespace millrace::config
