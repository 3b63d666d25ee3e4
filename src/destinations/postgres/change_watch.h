#pragma once

#include <string>

#include "destinations/sql/connection.h"

// Notices rows that others add to a table or remove from it, without reading the table: triggers note each such
// statement in `_millrace_changes`, within the statement's transaction.

namespace millrace::postgres {

// Keeps the rest of a transaction from being noted.
inline constexpr std::string_view kOwnChanges = "SET LOCAL millrace.loading = on";

void watch(sql::Connection& connection, const std::string& table);

// Changes with each note, and when the table, its triggers or the notes are replaced, dropped or switched off.
std::string what_the_watch_saw(sql::Connection& connection, const std::string& table);

// Gives the name of one of Millrace's tables in the schema that the role cannot load, if there is any.
std::string unwritable_table_query(const std::string& schema);

}  // namespace millrace::postgres
