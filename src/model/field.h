#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace millrace {

enum class FieldType : std::uint8_t { string, int64, float64, numeric, date, timestamp, boolean };

constexpr auto keywords(FieldType /*tag*/) {
  return std::array{"string", "int64", "float64", "numeric", "date", "timestamp", "bool"};
}

constexpr bool is_number(FieldType type) {
  return type == FieldType::int64 || type == FieldType::float64 || type == FieldType::numeric;
}

enum class FieldRole : std::uint8_t { dimension, metric };

constexpr auto keywords(FieldRole /*tag*/) {
  return std::array{"dimension", "metric"};
}

// The one field id that is ours: the row's day, or the first day of its period.
inline constexpr std::string_view kDateField = "date";

// An entry of a platform's catalogue.
struct Field {
  std::string id;
  FieldType type = FieldType::string;
  FieldRole role = FieldRole::dimension;
  std::string description;
  std::vector<std::string> reports;  // The reports that offer it.
  bool summable = false;
  bool identifier = false;  // Names an object. A row without a usable one fails its chunk.
  bool expiring = false;    // A signed URL, which differs between fetches and so stays out of the row id.
  bool custom = false;      // Filled in by the platform's users. A value that defies the type becomes NULL.
};

}  // namespace millrace
