#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "base/clock.h"
#include "model/definitions.h"
#include "model/destination.h"

namespace millrace::duckdb {

// Relative paths start at the workspace.
DestinationType destination_type(const std::filesystem::path& workspace);

// `announce` tells the user of a wait for another program. The clock outlives the destination.
std::unique_ptr<Destination> make_destination(const Settings& settings, const std::filesystem::path& workspace,
                                              Clock& clock, std::function<void(const std::string&)> announce);

}  // namespace millrace::duckdb
