#pragma once

#include <string>
#include <vector>

#include "destinations/sql/connection.h"

// The SQL that is sent about a user's table. Pure, so that it can be read and tested alone.
namespace millrace::sql {

// Creates the table, or makes the migration's changes to its columns.
std::vector<std::string> schema_statements(const Connection& connection, const std::string& table,
                                           const Migration& migration);

// Gives one text that changes whenever rows are added, lost or put back from a copy. The table is quoted already.
std::string contents_query(const std::string& table);

}  // namespace millrace::sql
