#pragma once

#include "destinations/sql/connection.h"

namespace millrace::postgres {

// Makes the change so that views of the table, and the grants on them, survive it. Throws Error(conflict), naming it,
// if a view stands in the way.
void change_schema(sql::Connection& connection, const sql::SchemaChange& change);

}  // namespace millrace::postgres
