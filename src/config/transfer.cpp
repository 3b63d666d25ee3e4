#include "config/transfer.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "config/accounts.h"
#include "config/schedule_text.h"

namespace millrace::config {

TransferDefinition TransferReader::read(const Node& entry) {
  static const std::map<std::string, std::string> misplaced{
      {"mode", "set it for each table, under `tables`"},
      {"history", "set it for each table, under `tables`"},
      {"timezone", "set it on the destination"},
  };
  const Keys keys(entry,
                  {"connection", "accounts", "exclude", "table_group", "destination", "schedule", "table_prefix",
                   "refresh_window", "tables"},
                  findings_, misplaced);
  TransferDefinition transfer{.name = entry.key, .schedule = read_schedule(keys.find("schedule")), .line = entry.line};
  const Platform* platform = read_connections(keys, transfer);
  const DestinationDefinition* destination = read_destination(keys);
  if (destination != nullptr) transfer.destination = destination->name;

  TableGroup defaults;
  const TableGroup* group = nullptr;
  if (const Node* node = keys.find("table_group")) {
    group = read_group(*node, platform);
  } else if (platform != nullptr && keys.understood()) {
    defaults = default_group(*platform, entry.line, findings_);
    group = &defaults;
  }
  if (platform == nullptr && group != nullptr) platform = group->platform;
  if (platform != nullptr) transfer.accounts = read_accounts(keys, *platform, findings_);
  read_tables(keys, group, destination, transfer);
  return transfer;
}

const Platform* TransferReader::read_connections(const Keys& keys, TransferDefinition& transfer) {
  const Node* node = keys.require("connection", "add `connection:` with the name of one");
  if (node == nullptr) return nullptr;
  if (node->kind == Node::Kind::list && node->children.empty()) {
    findings_.error(node->line, "`connection` lists no connection", "name at least one");
  }
  // A name may hold a comma, and no value at all is a mistake.
  const bool is_single = node->kind == Node::Kind::nothing || find_word(node->text, sections_.connections.names);
  const Platform* platform = nullptr;
  for (const Node& item : is_single ? std::span(node, 1) : read_items(*node, findings_)) {
    const auto* connection = sections_.connections.read_reference(item, "connection", findings_);
    if (connection == nullptr || std::ranges::contains(transfer.connections, connection->name)) continue;
    transfer.connections.push_back(connection->name);
    if (platform == nullptr) platform = connection->platform;
    if (connection->platform != nullptr && connection->platform != platform) {
      findings_.error(item.line,
                      formatted("{} connects to `{}`, but this transfer reads `{}`", ticked(connection->name),
                                connection->platform->info().id, platform->info().id),
                      "give each platform a transfer of its own");
    }
  }
  return platform;
}

const DestinationDefinition* TransferReader::read_destination(const Keys& keys) {
  const auto& destinations = sections_.destinations;
  if (const Node* node = keys.find("destination")) return destinations.read_reference(*node, "destination", findings_);
  if (!destinations.complete || !keys.understood()) return nullptr;
  if (destinations.entries.size() == 1) return &destinations.entries.front();
  keys.require("destination", "add `destination:` with one of: " + excerpt(join(destinations.names, ", ")));
  return nullptr;
}

Schedule TransferReader::read_schedule(const Node* node) {
  const auto text = node != nullptr ? read_text(*node, findings_) : std::nullopt;
  if (!text) return {};
  try {
    return parse_schedule(*text);
  } catch (const Error& error) {
    findings_.error(node->line, error.what(), error.fix());
    return {};
  }
}

const TableGroup* TransferReader::read_group(const Node& node, const Platform* platform) {
  const TableGroup* group = sections_.groups.read_reference(node, "table group", findings_);
  if (group != nullptr && platform != nullptr && group->platform != nullptr && group->platform != platform) {
    findings_.error(node.line,
                    formatted("the table group {} is for `{}`, but the connection is to `{}`", ticked(node.text),
                              group->platform->info().id, platform->info().id),
                    "use a group and a connection of the same platform");
    return nullptr;
  }
  return group;
}

// For each table of the group, its entry under `tables`, or null.
std::vector<const Node*> TransferReader::match_overrides(const Node* node, const TableGroup& group) {
  std::vector<const Node*> overrides(group.tables.size());
  if (node == nullptr || group.tables.empty()) return overrides;
  Words names = words_of(group.tables, &Table::key);
  if (group.tables.front().in_default_group) {
    names.append_range(words_of(group.tables, [](const Table& table) { return table.preset->name; }));
  }
  for (const Node& entry : read_entries(*node, findings_)) {
    const Node name{.kind = Node::Kind::text, .line = entry.line, .text = entry.key};
    const auto index = read_choice(name, "table", names, findings_, "name a table of this transfer's table group");
    if (!index) continue;
    if (const Node* first = std::exchange(overrides[*index % overrides.size()], &entry)) {
      findings_.error(entry.line, formatted("{} is the same table as on line {}", ticked(entry.key), first->line),
                      "join the two entries");
    }
  }
  return overrides;
}

void TransferReader::read_tables(const Keys& keys, const TableGroup* group, const DestinationDefinition* destination,
                                 TransferDefinition& transfer) {
  const TransferDefaults defaults{transfer.accounts, read_refresh_window(keys, findings_)};
  const auto prefix = read_table_prefix(keys.find("table_prefix"), findings_);
  if (group == nullptr) return;
  const auto errors = findings_.error_count();
  const auto overrides = match_overrides(keys.find("tables"), *group);
  // Otherwise a name or a mode may not be the one that was meant.
  const bool can_compare = destination != nullptr && keys.understood() && findings_.error_count() == errors;
  for (const auto& [table, entry] : std::views::zip(group->tables, overrides)) {
    auto loaded = read_transfer_table(table, entry, defaults, budget_, findings_);
    if (!prefix || !can_end_a_name(table.key)) continue;
    const std::string name = *prefix + to_lower(table.key);
    if (!check_table_name(name, table.line, findings_) || !loaded) continue;
    loaded->name = name;
    if (can_compare) names_.add(*destination, transfer, table, *loaded, findings_);
    transfer.tables.push_back(std::move(*loaded));
  }
}

}  // namespace millrace::config
