#pragma once

#include <ostream>
#include <string>

#include "model/run.h"

namespace millrace::cli {

// Enough of an id to give to `millrace runs`.
std::string short_id(const std::string& id);
// "1.2 s", "3 min 05 s"; empty for a run that has not ended.
std::string duration_of(const Run& run);
std::string to_the_second(Instant instant);

// A headline, then a row per table, or per table and account.
void print_run(std::ostream& out, const Run& run, bool by_account);
void print_run_diagnostics(std::ostream& out, const Run& run);

}  // namespace millrace::cli
