#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace millrace {

enum class SettingType : std::uint8_t { text, list, integer, boolean, url };

constexpr auto keywords(SettingType /*tag*/) {
  return std::array{"text", "list", "integer", "boolean", "url"};
}

// Declares a key of a connection, a destination or a table's `options`, once, for validation, help and docs.
struct SettingSpec {
  std::string name;
  SettingType type = SettingType::text;
  std::string description;
  std::vector<std::string> choices;   // If any, the only values allowed.
  std::vector<std::string> defaults;  // The value when the key is left out.
  std::string pattern;                // If set, an RE2 pattern that the whole value must match.
  int minimum = 0;                    // For integers.
  int maximum = 0;
  bool required = false;
  bool secret = false;  // Never shown, not even in a message about it.
  // It decides which host gets the credentials, as every setting of type `url` does. The API cannot change such a
  // setting and keep them.
  bool names_host = false;
};

// Validated values by key, with defaults filled in. A single value is a list of one; booleans are "true" or "false";
// a url is scheme, host and port, with no slash at the end.
using Settings = std::map<std::string, std::vector<std::string>, std::less<>>;

// Empty if the key is not set.
inline std::string setting(const Settings& settings, std::string_view name) {
  const auto found = settings.find(name);
  return found == settings.end() || found->second.empty() ? std::string() : found->second.front();
}

}  // namespace millrace
