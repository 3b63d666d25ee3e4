#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "sandbox/bigquery/options.h"
#include "sandbox/bigquery/project/state.h"

namespace millrace::sandbox::bigquery {

// The owner needs no permission and spends no quota.
enum class Caller : std::uint8_t { client, owner };

enum class Quota : std::uint8_t { loads, partition_modifications, metadata_updates, dml_statements, dataset_updates };

// The datasets and tables, and the rules that hold however they are reached. Failures are thrown as Refusal and change
// nothing. Not thread-safe.
class Project {
 public:
  explicit Project(BigQueryOptions settings) : options(std::move(settings)) {}

  // Starts a call: whatever has expired by then is removed.
  void enter(Caller caller, Instant now);
  [[nodiscard]] Instant now() const { return now_; }
  [[nodiscard]] Millis now_millis() const;
  [[nodiscard]] Database& database() const { return *state.database; }

  // `permission` is without "bigquery.". A name with no table stands for its dataset, and with neither for the project.
  void require(const std::string& permission, const TableName& name) const;
  void spend(Quota quota, const Table& table, std::size_t amount = 1);

  Dataset& dataset(const TableName& name);
  void add_dataset(Dataset dataset);
  void update_dataset(Dataset dataset);

  // Null if the dataset has no such table.
  const Table* find(const TableName& name);
  const Table& table(const TableName& name);
  // The table gets the dataset's expirations, and no rows unless it has some.
  void add(Table table, bool replaces = false);
  // For a change to anything but the rows.
  void alter(Table table);
  void update(Table table);
  void drop(const TableName& name);

  const BigQueryOptions options;
  State state;
  std::set<std::string> revoked;

 private:
  // The time, but later than any before.
  Millis stamp();
  void expire_partitions(Table& table) const;

  Caller caller_ = Caller::owner;
  Instant now_;
};

}  // namespace millrace::sandbox::bigquery
