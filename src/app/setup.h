#pragma once

#include <string>

#include "app/workspace.h"

namespace millrace::app {

// Changes with a key that the destination reads from outside millrace.yaml. Empty if it has none, or none that can be
// read.
std::string key_fingerprint(const Workspace& workspace, const DestinationDefinition& destination);

// plan::setup_fingerprint, and that of the destination's key.
std::string setup_of(const Workspace& workspace, const TransferDefinition& transfer);

}  // namespace millrace::app
