#pragma once

#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "engine/run_context.h"

namespace millrace::engine {

// Puts sealed parts into one table, each exactly once.
class Publisher {
 public:
  Publisher(const RunContext& context, std::size_t table);

  // Queues work for the next commit.
  void add(std::vector<Part> parts, std::vector<std::string> dropped_accounts);
  [[nodiscard]] bool has_work() const;

  // Migrates the table if it needs it, and commits what is queued. If this throws, a later call first repeats the
  // commit that was under way, which the warehouse applies at most once.
  void publish(Warehouse& warehouse);
  [[nodiscard]] bool has_commit_in_doubt() const { return in_doubt_.has_value(); }

  // Says, for each account with work left, that it was not loaded.
  void report_failure(const Error& error) const;

 private:
  Migration prepare_table(Warehouse& warehouse);
  void commit(Warehouse& warehouse, const Migration& layout, const PendingCommit& pending);
  [[nodiscard]] std::vector<AccountScope> scope_of(const PendingCommit& pending) const;
  void record(const PendingCommit& pending, const Receipt& receipt) const;

  const RunContext& context_;
  std::size_t index_;
  const plan::TablePlan& plan_;
  PendingCommit queued_;
  std::optional<PendingCommit> in_doubt_;
  std::optional<Instant> synced_at_;
  std::jthread cleanup_;
};

}  // namespace millrace::engine
