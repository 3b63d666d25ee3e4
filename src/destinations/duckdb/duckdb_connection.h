#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "destinations/duckdb/instance.h"
#include "destinations/sql/connection.h"

namespace millrace::duckdb {

// Opens the file as an Attachment does.
std::unique_ptr<sql::Connection> connect(const std::shared_ptr<Instances>& instances, const std::filesystem::path& file,
                                         const std::string& schema, Access access);

}  // namespace millrace::duckdb
