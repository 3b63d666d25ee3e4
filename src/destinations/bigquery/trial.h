#pragma once

#include "destinations/bigquery/session.h"

namespace millrace::bigquery {

// Creates the dataset if it is missing. Then creates, loads, reads, changes and drops a table in it.
void try_all_that_a_sync_does(Session& session);

}  // namespace millrace::bigquery
