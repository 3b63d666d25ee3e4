#pragma once

#include <iostream>

#include "model/json.h"

namespace millrace::cli {

inline void print_json(const Json& json) {
  std::cout << dump(json, 2) << '\n';
}

}  // namespace millrace::cli
