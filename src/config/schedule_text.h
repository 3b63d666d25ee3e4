#pragma once

#include <string_view>

#include "model/definitions.h"

namespace millrace::config {

// "manual", "hourly", "every 6 hours", "daily 06:00", "weekly monday 06:00" or "monthly 1 06:00", in any letter case.
// Throws Error(definition).
Schedule parse_schedule(std::string_view text);

}  // namespace millrace::config
