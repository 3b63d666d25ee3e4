#pragma once

#include <ranges>

#include "app/workspace.h"
#include "config/reader.h"

namespace millrace::app {

inline config::Context config_context(const Services& services) {
  const auto types = services.destinations | std::views::transform(&DestinationDriver::type);
  return {services.platforms, types | std::ranges::to<std::vector>(), services.environment};
}

}  // namespace millrace::app
