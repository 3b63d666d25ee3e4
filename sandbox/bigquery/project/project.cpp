#include "sandbox/bigquery/project/project.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace millrace::sandbox::bigquery {
namespace {

using namespace std::chrono_literals;

constexpr Millis kFreeTierLife = std::chrono::milliseconds(Days(60)).count();
constexpr Millis kShortestTableLife = std::chrono::milliseconds(1h).count();
constexpr std::size_t kMaxDatasetName = 1'024;

struct Limit {
  int amount;
  Duration window;
  const char* subject;
};

Limit limit_of(Quota quota, const Table& table, const BigQueryOptions& options) {
  switch (quota) {
    case Quota::loads: return {options.table_modifications_per_day, 24h, "imports or query appends per table"};
    case Quota::partition_modifications:
      return {options.partition_modifications_per_day, 24h,
              "Number of partition modifications to a column partitioned table"};
    case Quota::metadata_updates: return {table.partitioning ? 50 : 5, 10s, "table update operations for this table"};
    case Quota::dml_statements: return {25, 10s, "table dml insert operations for this table"};
    default: return {5, 10s, "dataset metadata update operations for this dataset"};
  }
}

std::string denial(const std::string& permission, const TableName& name) {
  if (name.dataset.empty()) {
    return formatted("Project {0}: User does not have {1} permission in project {0}.", name.project, permission);
  }
  if (name.table.empty()) {
    return formatted("Dataset {0}: Permission {1} denied on dataset {0} (or it may not exist).", name.dataset_id(),
                     permission);
  }
  if (permission == "bigquery.tables.getData") {
    return formatted("Table {0}: User does not have permission to query table {0}, or perhaps it does not exist.",
                     name.id());
  }
  return formatted("Table {0}: Permission {1} denied on table {0} (or it may not exist).", name.id(), permission);
}

Refusal needs_billing(const char* what) {
  return {403, "billingNotEnabled",
          formatted("Billing has not been enabled for this project. Enable billing at "
                    "https://console.cloud.google.com/billing. {} must be less than 60 days while in sandbox mode.",
                    what)};
}

bool outlives_free_tier(std::optional<Millis> life) {
  return !life || *life > kFreeTierLife;
}

void check_free_tier(const Table& table, Millis now) {
  if (table.partitioning) {
    if (outlives_free_tier(table.partition_life)) throw needs_billing("Partition expiration time");
  } else if (!table.expires || outlives_free_tier(*table.expires - now)) {
    throw needs_billing("Table expiration time");
  }
}

// Spares the rewrite while even the oldest partition is young.
bool may_have_expired(const Table& table, Instant cutoff) {
  auto cutoff_name = to_text(std::chrono::floor<Days>(cutoff));
  std::erase(cutoff_name, '-');
  return !table.rows->partitions.empty() && table.rows->partitions.begin()->first.substr(0, 8) <= cutoff_name;
}

}  // namespace

void Project::enter(Caller caller, Instant now) {
  caller_ = caller;
  now_ = now;
  for (auto& [name, entry] : state.datasets) {
    std::erase_if(entry.tables,
                  [&](const auto& pair) { return pair.second.expires && *pair.second.expires <= now_millis(); });
    for (auto& [id, stored] : entry.tables) expire_partitions(stored);
  }
}

Millis Project::now_millis() const {
  return std::chrono::floor<std::chrono::milliseconds>(now_).time_since_epoch().count();
}

Millis Project::stamp() {
  return state.last_stamp = std::max(now_millis(), state.last_stamp + 1);
}

void Project::expire_partitions(Table& table) const {
  if (!table.partitioning || !table.partition_life) return;
  const Instant cutoff = now_ - std::chrono::milliseconds(*table.partition_life);
  if (!may_have_expired(table, cutoff)) return;
  const auto kept = formatted("{} WHERE ({} + INTERVAL 1 {} <= TIMESTAMPTZ '{}') IS NOT TRUE", table.from(),
                              partition_start(*table.partitioning), table.partitioning->unit, to_text(cutoff));
  set_rows(table, state.database, {select_into(table, same_columns(table.schema), kept)});
}

void Project::require(const std::string& permission, const TableName& name) const {
  const auto full_name = "bigquery." + permission;
  if (caller_ == Caller::client && revoked.contains(full_name)) {
    throw Refusal(403, "accessDenied", "Access Denied: " + denial(full_name, name));
  }
}

void Project::spend(Quota quota, const Table& table, std::size_t amount) {
  const Limit limit = limit_of(quota, table, options);
  const bool is_rate = limit.window < 24h;
  if (caller_ == Caller::owner || (is_rate && !options.limits_rates)) return;
  auto& spent = state.spent[limit.subject + table.name.id()];
  spent.erase(spent.begin(), spent.upper_bound(now_ - limit.window));
  std::size_t total = amount;
  for (const auto& [time, earlier] : spent) total += earlier;
  if (std::cmp_greater(total, limit.amount)) {
    throw is_rate
        ? Refusal(403, "rateLimitExceeded", formatted("Exceeded rate limits: too many {}.", limit.subject))
        : Refusal(403, "quotaExceeded", formatted("Quota exceeded: Your table exceeded quota for {}.", limit.subject));
  }
  spent.emplace(now_, amount);
}

Dataset& Project::dataset(const TableName& name) {
  const auto found = state.datasets.find(name.dataset);
  if (name.project != options.project || found == state.datasets.end()) throw not_found("Dataset " + name.dataset_id());
  return found->second;
}

void Project::add_dataset(Dataset dataset) {
  require("datasets.create", {options.project});
  const auto is_allowed = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (dataset.name.empty() || dataset.name.size() > kMaxDatasetName || !std::ranges::all_of(dataset.name, is_allowed)) {
    throw invalid(
        formatted("Invalid dataset ID \"{}\". Dataset IDs must be alphanumeric (plus underscores) and must be "
                  "at most 1024 characters long.",
                  dataset.name));
  }
  if (state.datasets.contains(dataset.name)) throw duplicate(formatted("Dataset {}:{}", options.project, dataset.name));
  if (!options.has_billing) {
    dataset.table_life = dataset.table_life.value_or(kFreeTierLife);
    dataset.partition_life = dataset.partition_life.value_or(kFreeTierLife);
  }
  dataset.created = stamp();
  update_dataset(std::move(dataset));
}

void Project::update_dataset(Dataset dataset) {
  if (dataset.table_life && *dataset.table_life < kShortestTableLife) {
    throw invalid("The default table expiration must be at least one hour.");
  }
  if (!options.has_billing && (outlives_free_tier(dataset.table_life) || outlives_free_tier(dataset.partition_life))) {
    throw needs_billing("The default expiration time");
  }
  spend(Quota::dataset_updates, {.name = {options.project, dataset.name}});
  dataset.modified = stamp();
  const auto name = dataset.name;
  state.datasets[name] = std::move(dataset);
}

const Table* Project::find(const TableName& name) {
  const auto& tables = dataset(name).tables;
  const auto found = tables.find(name.table);
  return found == tables.end() ? nullptr : &found->second;
}

const Table& Project::table(const TableName& name) {
  const Table* found = find(name);
  if (found == nullptr) throw not_found("Table " + name.id());
  return *found;
}

void Project::add(Table table, bool replaces) {
  require("tables.create", {table.name.project, table.name.dataset});
  Dataset& home = dataset(table.name);
  check_table(table);
  if (!replaces && find(table.name) != nullptr) throw duplicate("Table " + table.name.id());
  if (table.expires && *table.expires <= now_millis()) throw invalid("Expiration time is in the past.");
  if (table.partitioning && !table.partition_life) table.partition_life = home.partition_life;
  if (!table.expires && !table.partition_life && home.table_life) table.expires = now_millis() + *home.table_life;
  if (!options.has_billing) check_free_tier(table, now_millis());
  if (!table.view_query && !table.rows) set_rows(table, state.database, {});
  spend(Quota::metadata_updates, table);
  table.created = table.modified = stamp();
  const auto id = table.name.table;
  home.tables[id] = std::move(table);
}

void Project::alter(Table table) {
  check_table(table);
  if (!options.has_billing) check_free_tier(table, now_millis());
  spend(Quota::metadata_updates, table);
  update(std::move(table));
}

void Project::update(Table table) {
  table.modified = stamp();
  Table& stored = dataset(table.name).tables.at(table.name.table);
  stored = std::move(table);
}

void Project::drop(const TableName& name) {
  require("tables.delete", name);
  if (dataset(name).tables.erase(name.table) == 0) throw not_found("Table " + name.id());
}

}  // namespace millrace::sandbox::bigquery
