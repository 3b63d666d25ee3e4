#pragma once

#include <gmock/gmock.h>

#include <string>

#include "base/error.h"
#include "base/format.h"

namespace millrace::testing {

// "kind: cause; fix" of the Error that the action throws, or "no error".
std::string failure_of(const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    return formatted("{}: {}; {}", name_of(error.kind()), error.what(), error.fix());
  }
  return "no error";
}

inline auto is_failure(ErrorKind kind, const std::string& words = {}) {
  return ::testing::AllOf(::testing::StartsWith(formatted("{}: ", name_of(kind))), ::testing::HasSubstr(words));
}

}  // namespace millrace::testing
