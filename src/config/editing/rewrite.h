#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "config/document.h"

namespace millrace::config {

// How many keys lead from the top of the file to a value: 1 for a section.
struct Depths {
  std::size_t entry = 0;    // Nothing above this is written anew, unless it is empty.
  std::size_t deepest = 0;  // A value here that differs at all is written anew.
};

// `yaml`, which holds `before`, changed in as few places as will make it hold `after`. Empty if that would take more
// than `depths` allows. An anchor may carry a change further, so the result has to be checked.
std::optional<std::string> rewrite(std::string_view yaml, const Node& before, const Node& after, Depths depths);

}  // namespace millrace::config
