#pragma once

#include <functional>
#include <string>
#include <vector>

#include "destinations/sql/connection.h"

namespace millrace::postgres {

// PostgreSQL will not change the type of a column that a view uses. This drops such views, does the work, and makes
// them again with their owners, options, grants and comments. Throws Error(conflict) if one would not be the same.
void with_views_set_aside(sql::Connection& connection, const std::string& table,
                          const std::vector<std::string>& stored_columns, const std::function<void()>& work);

}  // namespace millrace::postgres
