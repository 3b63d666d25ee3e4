#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "model/destination.h"
#include "model/json.h"

// How any warehouse's ledger tells Millrace's tables from others, and what it keeps of them.
namespace millrace {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Deletion, rows, days)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Column, name, field, renamed)

namespace sql {

std::string latest_view_of(const std::string& table);

bool has_system_columns(const std::vector<Column>& columns);

// Those that hold a field.
std::vector<Column> field_columns(std::vector<Column> columns);

// Gives each column the field that was recorded for it. Returns whether every field still has its column.
bool attach_fields(std::vector<Column>& columns, const std::vector<Column>& fields);

Error name_is_taken(const std::string& name);
Error written_by_later_release(const std::string& table);
Error overtaken(const std::string& table);
Error superseded();
Error wrong_row_count(const Commit& commit, std::int64_t taken);

}  // namespace sql
}  // namespace millrace
