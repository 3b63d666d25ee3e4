#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "engine/publisher.h"
#include "engine/run_context.h"

namespace millrace::engine {

// Decides when sealed parts are committed: in large groups while fetching goes on, or all at once for the modes that
// publish whole accounts.
class Loader {
 public:
  explicit Loader(const RunContext& context);

  // One or the other for each planned piece, from any thread.
  void piece_sealed(std::size_t table, Part part);
  void piece_failed(std::size_t table, const std::string& account, ErrorKind kind);

  // Loads until every piece has ended or `stop` is requested.
  void run(const std::stop_token& stop);

  // Afterwards: what each table that was begun leaves for the next run.
  [[nodiscard]] std::vector<AttemptEnd> ends() const;

 private:
  struct Table {
    const plan::TablePlan& plan;
    Publisher publisher;

    // Guarded by the mutex.
    std::size_t pieces_left = 0;
    std::vector<Part> sealed;
    std::int64_t sealed_rows = 0;
    std::set<std::string> failed_accounts;
    std::set<std::string> throttled_accounts;
    bool met_passing_failure = false;  // A piece failed on quota or an outage.

    Instant last_commit;
    bool last_round = false;
    bool postponed = false;  // A commit failed, so the next try waits until all is fetched.
    bool loaded = false;     // All that was fetched and can be used is in the warehouse.
  };

  [[nodiscard]] bool is_due(const Table& table) const;
  std::vector<Table*> wait_for_due_tables(const std::stop_token& stop);
  void hand_over(Table& table);
  void load(const std::vector<Table*>& tables, const std::stop_token& stop);

  const RunContext& context_;
  Destination& destination_;
  CommitPace pace_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Table> tables_;
};

}  // namespace millrace::engine
