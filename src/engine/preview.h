#pragma once

#include <cstddef>
#include <vector>

#include "engine/environment.h"

namespace millrace::engine {

// Gives the sink up to `limit` finished rows of a table, from its newest days, and writes nothing anywhere.
// Returns the platform's warnings.
Diagnostics preview(Environment& environment, const TransferDefinition& transfer, const TransferTable& table,
                    std::size_t limit, ResultSink& sink, const std::stop_token& stop);

}  // namespace millrace::engine
