#include "sources/kit/splitting.h"

#include <algorithm>
#include <vector>

namespace millrace::kit {

std::optional<std::array<DayRange, 2>> halve(DayRange days, Aggregation aggregation) {
  if (aggregation == Aggregation::total) return std::nullopt;
  std::vector<Day> starts;
  for (Day day = days.first; day <= days.last; day = period_of(day, aggregation).last + Days(1)) starts.push_back(day);
  if (starts.size() < 2) return std::nullopt;
  const Day border = starts[starts.size() / 2];
  return std::array{DayRange{.first = days.first, .last = border - Days(1)},
                    DayRange{.first = border, .last = days.last}};
}

void SizeMemory::note_too_large(const std::string& shape, int size) {
  const std::scoped_lock lock(mutex_);
  int& smallest = smallest_refused_.try_emplace(shape, size).first->second;
  smallest = std::min(smallest, size);
}

bool SizeMemory::is_too_large(const std::string& shape, int size) const {
  const std::scoped_lock lock(mutex_);
  const auto found = smallest_refused_.find(shape);
  return found != smallest_refused_.end() && size >= found->second;
}

}  // namespace millrace::kit
