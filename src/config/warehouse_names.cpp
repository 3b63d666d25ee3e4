#include "config/warehouse_names.h"

#include <algorithm>

#include "base/format.h"
#include "model/naming.h"

namespace millrace::config {
namespace {

// What must be equal in transfers that share a table.
TableDefinition comparable(TableDefinition definition) {
  definition.history = {};
  std::ranges::sort(definition.dimensions);
  std::ranges::sort(definition.metrics);
  return definition;
}

bool check_not_ours(const std::string& name, int line, Findings& findings) {
  if (!name.starts_with(kOwnTablePrefix)) return true;
  findings.error(line, formatted("names that start with `{}` are kept for Millrace's own tables", kOwnTablePrefix),
                 "choose another name");
  return false;
}

}  // namespace

std::optional<std::string> read_table_prefix(const Node* node, Findings& findings) {
  if (node == nullptr) return "";
  const auto text = read_text(*node, findings);
  if (!text) return std::nullopt;
  std::string prefix = to_lower(*text);
  if (!prefix.empty() && !is_valid_name(prefix)) {
    const std::string better = snake_case(*text) + "_";
    findings.error(node->line, ticked(*text) + " cannot start the name of a table",
                   better != "_" && is_valid_name(better) ? formatted("write `{}`", better) : naming_fix(""));
    return std::nullopt;
  }
  return check_not_ours(prefix, node->line, findings) ? std::optional(prefix) : std::nullopt;
}

bool check_table_name(const std::string& name, int line, Findings& findings) {
  if (is_valid_name(name)) return check_not_ours(name, line, findings);
  findings.error(line, ticked(name) + " cannot be the name of a table", naming_fix(name));
  return false;
}

std::string place_of(const DestinationDefinition& destination) {
  return destination.location.empty() ? "\n" + destination.name : destination.type + "\n" + destination.location;
}

void WarehouseNames::add(const DestinationDefinition& destination, const TransferDefinition& transfer,
                         const Table& table, const TransferTable& loaded, Findings& findings) {
  const Use use{.transfer = transfer.name,
                .table = loaded.name,
                .platform = table.platform,
                .definition = comparable(table.definition),
                .mode = loaded.mode};
  Words names{loaded.name};
  if (keeps_snapshots(loaded.mode)) names.push_back(loaded.name + std::string(kLatestViewSuffix));
  for (const auto& name : names) {
    if (!check_table_name(name, table.line, findings)) return;
    const auto [first, is_new] = uses_.try_emplace({place_of(destination), name}, use);
    if (const auto conflict = is_new ? std::nullopt : find_conflict(name, first->second, use)) {
      findings.error(transfer.line, conflict->message, conflict->fix);
      return;
    }
  }
}

std::optional<Diagnostic> WarehouseNames::find_conflict(const std::string& name, const Use& first, const Use& second) {
  if (first.table != second.table) {
    const Use& snapshots = first.table == name ? second : first;
    return Diagnostic{.message = formatted("`{}` would be both a table and the view of the newest snapshot of `{}`",
                                           name, snapshots.table),
                      .fix = "rename one of the two tables"};
  }
  const auto differs = [&](std::string_view how, std::string_view fix) {
    return Diagnostic{.message = formatted("{} also loads the table `{}`, {}", ticked(first.transfer), name, how),
                      .fix = formatted("{}, or give one of the transfers a `table_prefix`", fix)};
  };
  if (first.platform != second.platform) return differs("from another platform", "rename one of the tables");
  if (first.definition != second.definition) return differs("with another definition", "use the same table group");
  if (first.mode == second.mode) return std::nullopt;
  return differs(formatted("in `{}` mode", name_of(first.mode)), "use the same mode");
}

}  // namespace millrace::config
