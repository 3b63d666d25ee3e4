#pragma once

#include <string>

#include "destinations/bigquery/session.h"

namespace millrace::bigquery {

// Runs no job, unless somebody else has touched the table since the last commit.
StoredTable describe_table(Session& session, const std::string& name);

}  // namespace millrace::bigquery
