#pragma once

#include <string>

#include "destinations/bigquery/session.h"

namespace millrace::bigquery {

// Takes several steps. After a crash between any two, `describe_table` gives the truth and the rest can be planned
// again.
void migrate_table(Session& session, const std::string& name, const Migration& migration);

}  // namespace millrace::bigquery
