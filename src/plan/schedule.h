#pragma once

#include <optional>
#include <string>

#include "model/definitions.h"

namespace millrace::plan {

// The schedule's first instant later than `after`; none if it is manual. A time of day that a clock change skips is the
// instant of the change, and one that it repeats is the first of the two.
std::optional<Instant> next_slot(const Schedule& schedule, const std::chrono::time_zone& zone, Instant after);

// The zone that a transfer's schedule is in: its destination's.
const std::chrono::time_zone& zone_of(const Definitions& definitions, const TransferDefinition& transfer);

// As millrace.yaml spells it: "weekly monday 06:00".
std::string describe(const Schedule& schedule);

}  // namespace millrace::plan
