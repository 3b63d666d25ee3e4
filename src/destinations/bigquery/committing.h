#pragma once

#include "destinations/bigquery/session.h"
#include "model/destination.h"

namespace millrace::bigquery {

// One job changes the table: a free load where that gives the same rows, and otherwise DML from a staging table.
Receipt commit_to_table(Session& session, const Commit& commit);

}  // namespace millrace::bigquery
