#pragma once

#include <span>
#include <string_view>

#include "state/sqlite.h"

namespace millrace::state {

// A connection to the state in that folder, at the current format. The SQL in format_N/ takes it from format N - 1 to
// N. A released format is never edited: add another.
std::unique_ptr<Database> open_state(const std::filesystem::path& folder);

// Runs the steps that the database has not had, all or none. Refuses a state from a later release.
void migrate(Database& database, std::span<const std::string_view> steps);

}  // namespace millrace::state
