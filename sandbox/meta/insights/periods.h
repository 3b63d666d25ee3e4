#pragma once

#include <vector>

#include "sandbox/meta/graph/params.h"

// The days that an insights request asks for. What Meta would refuse throws Refusal.
namespace millrace::sandbox::meta {

Names date_preset_names();

// From the first day asked for to the last.
DayRange requested_days(const Request& request, Day today);

// What each row set covers, in the order served. Those that begin after today are left out.
std::vector<DayRange> requested_periods(const Request& request, Day today);

}  // namespace millrace::sandbox::meta
