#pragma once

#include <string>

#include "model/definitions.h"

namespace millrace::plan {

// Equal for queries that give the same rows, whatever the order of their fields and filters. The state stores it, so a
// change to how it is made would put every stored day under an older definition.
std::string fingerprint(const Query& query);

// Also covers the mode and the history.
std::string fingerprint(const TransferTable& table);

}  // namespace millrace::plan
