#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/day_set.h"
#include "model/query.h"

namespace millrace::plan {

// One read of a source. It succeeds or fails alone, and becomes one part in the spool.
struct Piece {
  std::string account;
  DayRange days;

  bool operator==(const Piece&) const = default;
};

// An independent unit of work: about the same days, for a few accounts.
struct Chunk {
  DayRange days;
  std::vector<Piece> pieces;
};

// Cuts one account's days at the borders of months and periods, newest first. A `total` is never cut.
std::vector<DayRange> cut_by_time(const DaySet& days, const Query& query);

// Groups pieces that end in the same month, newest first.
std::vector<Chunk> group_into_chunks(std::vector<Piece> pieces, int accounts_per_chunk);

}  // namespace millrace::plan
