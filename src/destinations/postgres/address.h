#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "model/settings.h"

namespace millrace::postgres {

// Where a destination's tables are, and how to get there.
struct Address {
  std::string connection_string;  // Holds the password. The other members do not.
  std::string server;             // Host and port, in one spelling.
  std::string database;
  std::string schema;
  std::chrono::seconds connect_timeout;
};

// Throws Error(definition), which never repeats the URL. Relative paths start at the workspace.
Address read_address(const Settings& settings, const std::filesystem::path& workspace);

}  // namespace millrace::postgres
