#include "sources/kit/page_overlap.h"

#include <algorithm>
#include <functional>

namespace millrace::kit {

void PageOverlap::start_page() {
  if (!current_.empty()) previous_.swap(current_);
  current_.clear();
  at_start_ = true;
}

bool PageOverlap::is_repeat(std::span<const Cell> identity) {
  std::size_t hash = 0;
  for (const Cell& cell : identity) hash = (hash * 31) + std::hash<Cell>{}(cell);
  current_.push_back(hash);
  at_start_ = at_start_ && std::ranges::contains(previous_, hash);
  return at_start_;
}

}  // namespace millrace::kit
