#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "base/clock.h"

namespace millrace {

namespace http {
class Transport;
}

// What a destination works with. All of it outlives the destination.
struct DestinationContext {
  std::string name;
  std::filesystem::path workspace;  // Where relative paths start.
  Clock& clock;
  http::Transport& transport;
  std::function<std::optional<std::string>(const std::string&)> environment;
  // Tells the user, now, why nothing seems to happen. Called from any thread.
  std::function<void(const std::string&)> announce;
};

}  // namespace millrace
