#pragma once

#include <vector>

#include "sandbox/meta/world/ad_account.h"

namespace millrace::sandbox::meta {

std::vector<AdAccount> lifelike_accounts(const MetaOptions& options);

}  // namespace millrace::sandbox::meta
