#include "plan/chunks.h"

#include <algorithm>
#include <ranges>

namespace millrace::plan {
namespace {

constexpr int kLongestMonth = 31;

Day month_of(Day day) {
  return period_of(day, Aggregation::monthly).first;
}

}  // namespace

std::vector<DayRange> cut_by_time(const DaySet& days, const Query& query) {
  std::vector<DayRange> cuts;
  const int months = query.chunk_size.months;
  for (DayRange rest : days.ranges() | std::views::reverse) {
    // A refresh window that straddles two months is still one request.
    if (!query.dated() || rest.size() <= kLongestMonth * months) {
      cuts.push_back(rest);
      continue;
    }
    while (!rest.empty()) {
      const Day border = period_of(add_months(month_of(rest.last), 1 - months), query.aggregation).first;
      cuts.push_back({std::max(border, rest.first), rest.last});
      rest.last = border - Days(1);
    }
  }
  return cuts;
}

std::vector<Chunk> group_into_chunks(std::vector<Piece> pieces, int accounts_per_chunk) {
  std::ranges::stable_sort(pieces, std::greater{}, [](const Piece& piece) { return month_of(piece.days.last); });
  std::vector<Chunk> chunks;
  for (Piece& piece : pieces) {
    if (chunks.empty() || std::ssize(chunks.back().pieces) == accounts_per_chunk ||
        month_of(chunks.back().days.last) != month_of(piece.days.last)) {
      chunks.push_back({.days = piece.days});
    }
    Chunk& chunk = chunks.back();
    chunk.days = {std::min(chunk.days.first, piece.days.first), std::max(chunk.days.last, piece.days.last)};
    chunk.pieces.push_back(std::move(piece));
  }
  return chunks;
}

}  // namespace millrace::plan
