#pragma once

#include <filesystem>
#include <memory>

#include "model/incident_store.h"

namespace millrace::state {

// On a connection of its own to the state in that folder.
std::unique_ptr<IncidentStore> open_incidents(const std::filesystem::path& folder);

}  // namespace millrace::state
