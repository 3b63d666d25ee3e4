#pragma once

#include <span>
#include <string>
#include <unordered_set>

#include "sources/kit/json.h"

namespace millrace::kit {

// Watches one chain of pages, and throws Error(bad_data) as soon as it goes round in a circle.
class PagingGuard {
 public:
  // Rows must hold their ids, or a page of look-alikes could pass for a repeat.
  void check_page(std::span<const Json> rows);
  // Takes the cursor of a page that is said to follow.
  void check_cursor(const std::string& cursor);

 private:
  std::unordered_set<std::size_t> pages_;
  std::unordered_set<std::string> cursors_;
  int empty_in_a_row_ = 0;
};

}  // namespace millrace::kit
