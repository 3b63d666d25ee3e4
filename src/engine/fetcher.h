#pragma once

#include "engine/loader.h"
#include "engine/run_context.h"

namespace millrace::engine {

// Fetches every piece of the plan, side by side and newest days first, and tells the loader how each one ended.
void fetch_all(const RunContext& context, Loader& loader);

}  // namespace millrace::engine
