#pragma once

#include "destinations/sql/connection.h"

namespace millrace::postgres {

// A table that logical replication publishes, as it may every new one, refuses deletes unless it can name their rows.
void allow_deletes_if_published(sql::Connection& connection, const std::string& qualified_table);

// Makes the change so that views of the table, and the grants on them, survive it. Throws Error(conflict), naming it,
// if a view stands in the way.
void change_schema(sql::Connection& connection, const sql::SchemaChange& change);

}  // namespace millrace::postgres
