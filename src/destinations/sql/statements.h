#pragma once

#include <string>
#include <vector>

#include "destinations/sql/connection.h"

// The SQL that is sent about a user's table. Pure, so that it can be read and tested alone.
namespace millrace::sql {

// Creates the table, or makes the migration's changes to its columns.
std::vector<std::string> schema_statements(const Connection& dialect, const std::string& table,
                                           const Migration& migration);

// A condition that holds for exactly the rows that the commit deletes. Empty if it deletes none.
std::string scope_condition(const Commit& commit);

// Gives an account, its count of rows and their days (joined by commas) for each account that has rows in the scope.
std::string tally_query(const Commit& commit, const std::string& condition);

// Gives one text that changes whenever rows are added, lost or put back from a copy.
std::string contents_query(const std::string& table);

}  // namespace millrace::sql
