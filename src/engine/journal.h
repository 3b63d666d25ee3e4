#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "engine/environment.h"
#include "engine/planner.h"

namespace millrace::engine {

// Called with every table's progress each time one changes, from any thread but one at a time.
using ProgressListener = std::function<void(const std::vector<TableProgress>&)>;

// The record of a run while its fetchers and its loader add to it. Tables go by their place in the plan. Thread-safe.
class Journal {
 public:
  Journal(Run run, const RunPlan& plan, ProgressListener listener);

  void count(std::size_t table, const std::string& account, const Counts& counts);
  void piece_done(std::size_t table);
  void bill(std::int64_t bytes);
  // Repeats are dropped.
  void report(std::size_t table, const std::string& account, const Diagnostic& diagnostic);
  void report(std::size_t table, const Diagnostic& diagnostic);

  [[nodiscard]] Run snapshot() const;

 private:
  AccountResult& result_of(std::size_t table, const std::string& account);

  mutable std::mutex mutex_;
  Run run_;
  std::vector<TableProgress> progress_;
  ProgressListener listener_;
};

}  // namespace millrace::engine
