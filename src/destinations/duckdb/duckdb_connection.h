#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "destinations/sql/connection.h"

namespace millrace::duckdb {

// An empty path gives an empty database in memory. Throws Error(conflict) at once if the file is open elsewhere.
std::unique_ptr<sql::Connection> connect(const std::filesystem::path& file, const std::string& schema, Access access);

}  // namespace millrace::duckdb
