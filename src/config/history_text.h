#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/table_definition.h"

namespace millrace::config {

// "90 days", "12 months", "since 2026-01-01" or "all", in any letter case.
std::optional<History> parse_history(std::string_view text);

// As a user would write it.
std::string to_text(const History& history);

}  // namespace millrace::config
