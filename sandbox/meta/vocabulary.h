#pragma once

#include <map>
#include <string>
#include <vector>

namespace millrace::sandbox::meta {

// Every field name and enum value that the sandbox accepts, under the name of its class in Meta's SDK, such as
// "AdsInsights.Breakdowns".
std::map<std::string, std::vector<std::string>> vocabulary();

}  // namespace millrace::sandbox::meta
