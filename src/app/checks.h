#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "app/workspace.h"

namespace millrace::app {

// Everything that can be said against millrace.yaml without the network.
Diagnostics validate(Workspace& workspace);

struct Check {
  std::string kind;  // "connection", "destination" or "channel".
  std::string name;
  std::string finding;  // If it works.
  std::optional<Diagnostic> failure;
  Diagnostics warnings;
};

// Tries whatever has that name, or all connections and destinations.
std::vector<Check> try_out(Workspace& workspace, const std::string& name, const std::stop_token& stop);

}  // namespace millrace::app
