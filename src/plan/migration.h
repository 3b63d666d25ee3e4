#pragma once

#include <vector>

#include "model/definitions.h"
#include "model/schema.h"

namespace millrace::plan {

// The table's fields, then any that only some accounts' options add.
std::vector<Field> all_fields(const TransferTable& table);

// Throws Error if the table is not ours, or cannot take the definition without losing or mixing up values.
Migration plan_migration(const TransferTable& table, const StoredTable& stored);

}  // namespace millrace::plan
