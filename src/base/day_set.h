#pragma once

#include <string>
#include <vector>

#include "base/dates.h"

namespace millrace {

// A set of days, kept as sorted ranges that neither overlap nor touch.
class DaySet {
 public:
  DaySet() = default;
  explicit DaySet(DayRange range) { add(range); }

  void add(DayRange range);
  void add(const DaySet& other);
  [[nodiscard]] DaySet without(const DaySet& other) const;
  [[nodiscard]] DaySet within(const DaySet& other) const { return without(without(other)); }

  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] int size() const;
  [[nodiscard]] bool contains(DayRange range) const { return DaySet(range).without(*this).empty(); }
  [[nodiscard]] const std::vector<DayRange>& ranges() const { return ranges_; }
  // From the first day to the last. The set must not be empty.
  [[nodiscard]] DayRange bounds() const { return {ranges_.front().first, ranges_.back().last}; }

  bool operator==(const DaySet&) const = default;

 private:
  std::vector<DayRange> ranges_;
};

// For messages: the first few ranges, and a count of the rest.
std::string to_text(const DaySet& days);

}  // namespace millrace
