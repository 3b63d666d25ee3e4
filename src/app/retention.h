#pragma once

#include <string>

#include "engine/environment.h"

namespace millrace::app {

// Forgets the transfer's runs that are past `keep_runs`. While it is defined, its last run and last success stay.
void prune_runs(engine::Environment& environment, const std::string& transfer);

// That for every transfer, deleted ones too, and the same for the other records that grow with each run.
void tidy_state(engine::Environment& environment, const std::stop_token& stop);

}  // namespace millrace::app
