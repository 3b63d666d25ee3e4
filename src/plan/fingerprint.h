#pragma once

#include <string>

#include "model/definitions.h"

namespace millrace::plan {

// Equal for queries that give the same rows, whatever the order of their fields and filters. The state stores it, so a
// change to how it is made would put every stored day under an older definition.
std::string fingerprint(const Query& query);

// Also covers the mode and the history.
std::string fingerprint(const TransferTable& table);

// Covers what a transfer loads and where: all but its name, its schedule and its connections' settings.
std::string fingerprint(const Definitions& definitions, const TransferDefinition& transfer);

// Also covers the settings of its connections and its destination, credentials included. It is long enough to notice a
// change, and too short to confirm a guess at a password.
std::string setup_fingerprint(const Definitions& definitions, const TransferDefinition& transfer);

}  // namespace millrace::plan
