#pragma once

#include <span>
#include <string_view>

#include "state/sqlite.h"

namespace millrace::state {

// Step N takes the state from version N to N + 1. A released step is never edited: add another.
std::span<const std::string_view> migration_steps();

// Runs the steps that the database has not had, all or none. Refuses a state from a later release.
void migrate(Database& database, std::span<const std::string_view> steps);

}  // namespace millrace::state
