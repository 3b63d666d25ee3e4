#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/clock.h"
#include "model/definitions.h"
#include "model/destination.h"
#include "model/destination_context.h"

namespace millrace::app {

// Tells the user, from any thread, why nothing seems to happen.
using Announce = std::function<void(const std::string&)>;

struct DestinationDriver {
  DestinationType type;
  std::function<std::unique_ptr<Destination>(const Settings&, const DestinationContext&)> make;
};

// Every platform. A new one is added here.
std::vector<const Platform*> all_platforms();

// Every kind of warehouse; the first is the default.
std::vector<DestinationDriver> all_destinations(const std::filesystem::path& workspace);

// Ignores letter case. Throws Error(definition) if there is none.
const Platform& find_platform(const std::string& id);

}  // namespace millrace::app
