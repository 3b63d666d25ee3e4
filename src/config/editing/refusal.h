#pragma once

#include <string>

#include "base/error.h"

namespace millrace::config {

inline constexpr auto kByHand = "make this change in millrace.yaml itself";

// Ends an edit.
[[noreturn]] inline void refuse(const std::string& cause, const std::string& fix) {
  throw Error(ErrorKind::definition, cause, fix);
}

}  // namespace millrace::config
