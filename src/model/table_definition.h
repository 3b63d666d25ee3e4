#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/dates.h"
#include "model/filter.h"
#include "model/period.h"
#include "model/settings.h"

namespace millrace {

enum class Mode : std::uint8_t { incremental, full_refresh, full_append, daily_snapshot };

constexpr auto keywords(Mode /*tag*/) {
  return std::array{"incremental", "full_refresh", "full_append", "daily_snapshot"};
}

constexpr bool keeps_snapshots(Mode mode) {
  return mode == Mode::full_append || mode == Mode::daily_snapshot;
}

// How far back a table reaches. It includes today.
struct History {
  enum class Kind : std::uint8_t { days, months, since, all };

  Kind kind = Kind::months;
  int count = 6;  // For days and months.
  Day since;

  bool operator==(const History&) const = default;
};

// A table as a user or a preset describes it.
struct TableDefinition {
  std::string report;
  std::vector<std::string> dimensions;
  std::vector<std::string> metrics;
  Aggregation aggregation = Aggregation::daily;  // `total` for every table without the date dimension.
  History history;
  std::vector<Filter> filters;
  Settings options;
  std::map<std::string, std::string> column_names;  // By field id: the user's renames.

  bool operator==(const TableDefinition&) const = default;
};

}  // namespace millrace
