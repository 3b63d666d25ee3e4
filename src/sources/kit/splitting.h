#pragma once

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "model/period.h"

namespace millrace::kit {

// Two halves that meet at a border between periods. Empty for a single period and for `total`, since cutting those
// would make wrong rows of whatever cannot be added up.
std::optional<std::array<DayRange, 2>> halve(DayRange days, Aggregation aggregation);

// Remembers which requests were too large, so that neither they nor larger ones are sent again. Thread-safe.
class SizeMemory {
 public:
  // `shape` names all there is to a request but its size.
  void note_too_large(const std::string& shape, int size);
  [[nodiscard]] bool is_too_large(const std::string& shape, int size) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, int> smallest_refused_;
};

}  // namespace millrace::kit
