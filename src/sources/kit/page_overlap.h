#pragma once

#include <span>
#include <vector>

#include "model/source.h"

namespace millrace::kit {

// When a report gains a row while it is paged by offset, a page starts with rows that the one before had. This finds
// them, in reports too long to remember every row of.
class PageOverlap {
 public:
  void start_page();
  // Takes what tells each row of the page from all others, in order.
  bool is_repeat(std::span<const Cell> identity);

 private:
  std::vector<std::size_t> previous_;
  std::vector<std::size_t> current_;
  bool at_start_ = false;
};

}  // namespace millrace::kit
