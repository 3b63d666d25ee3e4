#pragma once

#include <string>
#include <vector>

#include "model/platform.h"

// Each keeps the entries whose name or description has every one of the words, in any letter case.
namespace millrace::app {

using Words = std::vector<std::string>;

std::vector<Account> search_accounts(std::vector<Account> accounts, const Words& words);
// An empty `report` means all. Throws Error(definition) for an unknown one.
std::vector<Field> search_fields(const Platform& platform, const std::string& report, const Words& words);
std::vector<Preset> search_presets(const Platform& platform, const Words& words);

}  // namespace millrace::app
