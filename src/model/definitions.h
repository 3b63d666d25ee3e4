#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "model/platform.h"
#include "model/query.h"
#include "model/table_definition.h"

namespace millrace {

struct ConnectionDefinition {
  std::string name;
  const Platform* platform = nullptr;
  Settings settings;
  // Errors that matter only when it is used, such as an environment variable that is not set.
  Diagnostics unusable;
};

// A kind of warehouse, as `type:` names it.
struct DestinationType {
  std::string id;
  std::vector<SettingSpec> settings;
  // Text that is equal for two sets of settings that name the same schema of the same warehouse.
  std::function<std::string(const Settings&)> locate;
};

struct DestinationDefinition {
  std::string name;
  std::string type;
  Settings settings;
  std::string location;  // From DestinationType::locate. State is kept by it, so a rename costs nothing.
  const std::chrono::time_zone* timezone = nullptr;
  Diagnostics unusable;  // As for a connection.
};

struct Schedule {
  enum class Kind : std::uint8_t { manual, hours, daily, weekly, monthly };

  Kind kind = Kind::daily;
  int every_hours = 1;
  std::chrono::weekday weekday = std::chrono::Monday;
  int day_of_month = 1;
  std::chrono::minutes time_of_day = std::chrono::hours(6);

  bool operator==(const Schedule&) const = default;
};

// Ids are canonical.
struct AccountSelection {
  std::optional<std::vector<std::string>> listed;  // Unset for `all`.
  std::set<std::string> excluded;

  [[nodiscard]] bool includes(const std::string& id) const {
    return !excluded.contains(id) && (!listed || std::ranges::contains(*listed, id));
  }
};

// A table of a group as one transfer loads it, with the transfer's overrides applied.
struct TransferTable {
  std::string key;   // In its table group.
  std::string name;  // In the warehouse.
  std::string description;
  Mode mode = Mode::incremental;
  int refresh_window = 1;
  History history;
  std::map<std::string, std::string> column_names;  // By field id: the user's renames.
  Query query;
  std::map<std::string, Query> account_queries;  // For accounts that have options of their own.
  Diagnostics notes;                             // From validation; every plan and run repeats them.

  [[nodiscard]] const Query& query_for(const std::string& account_id) const {
    const auto found = account_queries.find(account_id);
    return found == account_queries.end() ? query : found->second;
  }
};

struct TransferDefinition {
  std::string name;
  std::vector<std::string> connections;  // Of one platform.
  AccountSelection accounts;
  std::string destination;
  Schedule schedule;
  std::vector<TransferTable> tables;
  int line = 0;  // In millrace.yaml.
};

// What people can be told of.
enum class Event : std::uint8_t { failure, partial_success, auto_pause, recovery, lost_access, stale, token_expiring };

constexpr auto keywords(Event /*tag*/) {
  return std::array{"failure", "partial_success", "auto_pause", "recovery", "lost_access", "stale", "token_expiring"};
}

enum class ChannelType : std::uint8_t { webhook, smtp };

constexpr auto keywords(ChannelType /*tag*/) {
  return std::array{"webhook", "smtp"};
}

// An entry of `notifications`.
struct ChannelDefinition {
  std::string name;
  ChannelType type = ChannelType::webhook;
  Settings settings;
  std::set<Event> events;           // Empty for all.
  std::set<std::string> transfers;  // Empty for all.
  Diagnostics unusable;             // As for a connection.
};

// A run is kept while it is within both limits.
struct RunRetention {
  int days = 365;
  int count = 1000;  // For each transfer.
};

struct ServerDefinition {
  std::string public_url;  // Scheme, host and port, with no slash at the end. Empty if it is not set.
  int workers = 4;         // How many transfers run at once.
  RunRetention keep_runs;
  Diagnostics unusable;  // As for a connection. A setting that lacks its variable has its default.
};

// millrace.yaml, valid and with every default filled in. Entries keep the file's order, and every name that one
// entry gives for another exists.
struct Definitions {
  std::vector<ConnectionDefinition> connections;
  std::vector<DestinationDefinition> destinations;
  std::vector<TransferDefinition> transfers;
  std::vector<ChannelDefinition> notifications;
  ServerDefinition server;
};

// Null if no entry has that name.
template <typename Entry>
const Entry* find_named(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

}  // namespace millrace
