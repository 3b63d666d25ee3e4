#include "base/day_set.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"

namespace millrace {

void DaySet::add(DayRange range) {
  if (range.empty()) return;
  const auto begin = std::ranges::lower_bound(ranges_, range.first - Days(1), {}, &DayRange::last);
  const auto end = std::ranges::upper_bound(ranges_, range.last + Days(1), {}, &DayRange::first);
  if (begin != end) range = {std::min(range.first, begin->first), std::max(range.last, std::prev(end)->last)};
  ranges_.insert(ranges_.erase(begin, end), range);
}

void DaySet::add(const DaySet& other) {
  for (const DayRange range : other.ranges_) add(range);
}

DaySet DaySet::without(const DaySet& other) const {
  DaySet rest;
  for (DayRange range : ranges_) {
    auto hole = std::ranges::lower_bound(other.ranges_, range.first, {}, &DayRange::last);
    for (; hole != other.ranges_.end() && hole->first <= range.last; ++hole) {
      rest.add({range.first, hole->first - Days(1)});
      range.first = hole->last + Days(1);
    }
    rest.add(range);
  }
  return rest;
}

int DaySet::size() const {
  return std::ranges::fold_left(ranges_ | std::views::transform(&DayRange::size), 0, std::plus{});
}

std::string to_text(const DaySet& days) {
  constexpr std::size_t kMostRanges = 6;
  std::vector<std::string> shown;
  int days_left = days.size();
  for (const DayRange range : days.ranges() | std::views::take(kMostRanges)) {
    shown.push_back(to_text(range));
    days_left -= range.size();
  }
  return join(shown, ", ") + (days_left > 0 ? " and " + count_of(days_left, "later day") : "");
}

}  // namespace millrace
