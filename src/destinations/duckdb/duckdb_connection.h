#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "destinations/duckdb/instance.h"
#include "destinations/sql/connection.h"

namespace millrace::duckdb {

// Opens the file as an Attachment does. A stop ends a user's query.
std::unique_ptr<sql::Connection> connect(const std::shared_ptr<Instances>& instances, const std::filesystem::path& file,
                                         const std::string& schema, Access access, const std::stop_token& stop = {});

}  // namespace millrace::duckdb
