#pragma once

#include <string>
#include <vector>

#include "base/dates.h"

namespace millrace::sandbox::bigquery {

// DuckDB's SQL for a call of a GoogleSQL function, given its translated arguments. Throws Refusal for an unknown one.
std::string translate_call(const std::string& function, const std::vector<std::string>& arguments, Instant now);

}  // namespace millrace::sandbox::bigquery
