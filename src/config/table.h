#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/columns.h"
#include "config/filters.h"
#include "model/platform.h"

namespace millrace::config {

// A table of a group, as far as it could be read. A transfer applies its overrides to a copy.
struct Table {
  const Platform* platform = nullptr;
  std::string key;
  int line = 0;
  const Preset* preset = nullptr;
  bool in_default_group = false;  // It is not in the file, so its line is its transfer's.

  TableDefinition definition;  // The report is empty if it is unknown.
  bool grain_is_known = false;
  std::vector<Rename> renames;
  Lines lines;

  std::optional<Query> query;  // Unset after a mistake.
  Diagnostics notes;
};

// The platform may be null.
Table read_table(const Node& entry, const Platform* platform, Findings& findings);
Table default_table(const Platform& platform, const Preset& preset, int line, Findings& findings);

// The keys that a group and a transfer can both set.
void read_history(const Node& node, Table& table, Findings& findings);
void read_options(const Node& node, Table& table, Findings& findings);

// Reports the key, if it is there, when the table is a list of objects.
void refuse_without_days(const Node* node, const Table& table, Findings& findings);

// Has the platform check the definition, and sets the query, the column names and the notes.
void resolve(Table& table, Findings& findings);

}  // namespace millrace::config
