#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "destinations/sql/connection.h"

namespace millrace::sql {

// What the ledger says of a table that Millrace created.
struct LedgerEntry {
  std::vector<Column> fields;  // The name, field and `renamed` of each column that holds a field.
  bool has_view = false;
  std::string contents;  // What `contents_of` gave after the last change.
};

// Millrace's own tables in a warehouse: which tables and columns are its own, whose rows they hold, a receipt for each
// commit, and each writer's epoch. Callers provide the transaction, so the ledger changes with the rows or not at all.
class Ledger {
 public:
  explicit Ledger(Connection& connection);

  void create_if_missing();
  // False until it is created, and after somebody has dropped a part of it.
  bool is_whole();

  std::optional<LedgerEntry> entry(const std::string& table);
  void save_entry(const std::string& table, const LedgerEntry& entry);
  void save_contents(const std::string& table, const std::string& contents);

  std::map<std::string, Holding> holdings(const std::string& table);
  void forget_holdings(const std::string& table);
  // Selects each account's rows from its newest commit.
  [[nodiscard]] std::string latest_rows_query(const std::string& table) const;

  std::optional<Receipt> receipt(const std::string& table, const std::string& commit_id);
  void record(const Commit& commit, const Receipt& receipt);
  void forget_receipts(const std::string& table);

  // Throws Error(conflict) if the writer has raised a later fence.
  void check_fence(const Fence& fence);
  void raise_fence(const Fence& fence);

 private:
  bool has(const std::string& part);

  Connection& connection_;
  std::string tables_;
  std::string holdings_;
  std::string commits_;
  std::string fences_;
  std::set<std::string> known_parts_;
};

}  // namespace millrace::sql
