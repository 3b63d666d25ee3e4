#include "config/table_group.h"

#include <map>

#include "base/format.h"
#include "config/endpoints.h"
#include "model/naming.h"

namespace millrace::config {

TableGroup read_table_group(const Node& entry, const Context& context, Findings& findings) {
  TableGroup group{.platform = read_platform(entry, context, findings)};
  if (entry.kind != Node::Kind::map) return group;
  constexpr auto kFix = "list its tables, indented below `tables:`";
  const Node* tables = Keys(entry, {"platform", "tables"}, findings).require("tables", kFix);
  if (tables == nullptr) return group;
  if (tables->children.empty() && tables->kind != Node::Kind::text) {
    findings.error(tables->line, formatted("the table group {} has no tables", ticked(entry.key)), kFix);
    return group;
  }
  std::map<std::string, int> lines;  // By name in lower case.
  for (const Node& table : read_entries(*tables, findings)) {
    if (!can_end_a_name(table.key)) {
      findings.error(table.line, ticked(table.key) + " cannot be the name of a table", naming_fix(table.key));
    }
    if (const auto [first, is_new] = lines.emplace(to_lower(table.key), table.line); is_new) {
      group.tables.push_back(read_table(table, group.platform, findings));
    } else {
      findings.error(
          table.line,
          formatted("in the warehouse, {} is the same name as the table on line {}", ticked(table.key), first->second),
          "rename one of the two");
    }
  }
  return group;
}

TableGroup default_group(const Platform& platform, int line, Findings& findings) {
  TableGroup group{.platform = &platform};
  for (const Preset& preset : platform.info().presets) {
    if (preset.in_default_group) group.tables.push_back(default_table(platform, preset, line, findings));
  }
  if (group.tables.empty()) {
    findings.error(line, formatted("`{}` has no default tables", platform.info().id), "add a `table_group`");
  }
  return group;
}

bool can_end_a_name(std::string_view key) {
  const std::string name = to_lower(key);
  return !name.empty() && (is_valid_name(name) || is_valid_name("_" + name));
}

}  // namespace millrace::config
