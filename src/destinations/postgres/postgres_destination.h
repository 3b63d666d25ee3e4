#pragma once

#include <filesystem>
#include <memory>

#include "model/definitions.h"
#include "model/destination.h"
#include "model/destination_context.h"

namespace millrace::postgres {

// Relative paths start at the workspace.
DestinationType destination_type(const std::filesystem::path& workspace);

std::unique_ptr<Destination> make_destination(const Settings& settings, const DestinationContext& context);

}  // namespace millrace::postgres
