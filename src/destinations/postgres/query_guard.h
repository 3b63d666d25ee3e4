#pragma once

#include <string>

#include "destinations/sql/connection.h"

namespace millrace::postgres {

// A read-only transaction still lets a mighty role read the server's files, signal its processes or reach other
// servers, all through functions. So a query may not name any function that could, nor any catalogue that is kept from
// the public. Throws Error(definition) if it does.
void check_query(sql::Connection& connection, const std::string& schema, const std::string& query);

}  // namespace millrace::postgres
