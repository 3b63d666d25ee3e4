#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/day_set.h"
#include "base/diagnostic.h"

namespace millrace {

// A warehouse table, as the state knows it.
struct Target {
  std::string location;  // DestinationDefinition::location.
  std::string table;

  auto operator<=>(const Target&) const = default;
};

// Where some rows came from.
struct Origin {
  std::string definition;  // A fingerprint of the query.
  std::string run_id;
  Instant fetched_at;
  Day fetched_on;  // In the account's zone.

  bool operator==(const Origin&) const = default;
};

// Days of one account that are in the warehouse. A table that takes no days has the day of its fetch.
struct Span {
  DayRange days;
  Origin origin;
  bool settled = false;
  bool emptied = false;  // An empty answer erased rows here, and no later fetch has agreed.

  bool operator==(const Span&) const = default;
};

// An account of a table, and the one transfer that may write it.
struct Claim {
  std::string transfer;
  std::string connection;
  Day start;                // The earliest day ever planned.
  std::vector<Span> spans;  // In order, with no overlap.
};

using Claims = std::map<std::string, Claim>;  // By account id.

// The whole answer for one account and range of days, sealed in the spool and waiting to be loaded.
struct Part {
  std::string id;
  Target target;
  std::string account;
  DayRange days;
  Origin origin;
  DaySet settled;   // The days that this fetch settles.
  DaySet answered;  // The days for which the platform gave rows.
  std::int64_t rows = 0;
  std::int64_t bytes = 0;
  Diagnostics diagnostics;  // What the source said of it.

  bool operator==(const Part&) const = default;
};

}  // namespace millrace
