#pragma once

#include <string>
#include <utility>

#include "model/platform.h"

namespace millrace::kit {

inline TableProblem problem(Severity severity, std::string subject, std::string message, std::string fix) {
  return {.diagnostic = {.severity = severity, .message = std::move(message), .fix = std::move(fix)},
          .subject = std::move(subject)};
}

inline TableProblem mistake(std::string subject, std::string message, std::string fix) {
  return problem(Severity::error, std::move(subject), std::move(message), std::move(fix));
}

}  // namespace millrace::kit
