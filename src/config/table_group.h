#pragma once

#include <string>
#include <vector>

#include "config/reader.h"
#include "config/table.h"

namespace millrace::config {

struct TableGroup {
  const Platform* platform = nullptr;  // Null after a mistake.
  std::vector<Table> tables;           // Empty only after a mistake.
};

TableGroup read_table_group(const Node& entry, const Context& context, Findings& findings);

// For the transfer on `line`, which names no group.
TableGroup default_group(const Platform& platform, int line, Findings& findings);

// Whether the text can be the end of a table's name. The rest depends on the transfer's prefix.
bool can_end_a_name(std::string_view key);

}  // namespace millrace::config
