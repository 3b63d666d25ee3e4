#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/shapes.h"
#include "model/field.h"

namespace millrace::config {

// An entry of `columns`.
struct Rename {
  std::string field;   // As written.
  std::string column;  // Empty if it cannot be one.
  int line = 0;
};

std::vector<Rename> read_renames(const Node& node, Findings& findings);

// Reports each rename that names none of the fields, or one that is renamed already.
void check_renamed_fields(const std::vector<Rename>& renames, const std::vector<Field>& fields, Findings& findings);

// Adds the renames of these fields to `column_names`, and reports those that take another field's column.
void apply_renames(const std::vector<Rename>& renames, const std::vector<Field>& fields,
                   std::map<std::string, std::string>& column_names, Findings& findings);

// The fix for text that cannot be the name of a table or column.
std::string naming_fix(std::string_view text);

}  // namespace millrace::config
