#include "engine/journal.h"

#include <algorithm>

namespace millrace::engine {

Journal::Journal(Run run, const RunPlan& plan, ProgressListener listener)
    : run_(expected_run(std::move(run), plan)), listener_(std::move(listener)) {
  for (const plan::TablePlan& table : plan.tables) {
    TableProgress& progress = progress_.emplace_back(table.table->key);
    for (const auto& chunk : table.chunks) progress.pieces += static_cast<int>(chunk.pieces.size());
  }
  listener_(progress_);
}

AccountResult& Journal::result_of(std::size_t table, const std::string& account) {
  auto& results = run_.tables.at(table).accounts;
  const auto place = std::ranges::lower_bound(results, account, {}, &AccountResult::account);
  return place != results.end() && place->account == account ? *place : *results.insert(place, {.account = account});
}

void Journal::count(std::size_t table, const std::string& account, const Counts& counts) {
  const std::scoped_lock lock(mutex_);
  result_of(table, account).counts += counts;
  progress_.at(table).rows_fetched += counts.rows_fetched;
  progress_.at(table).rows_inserted += counts.rows_inserted;
  listener_(progress_);
}

void Journal::piece_done(std::size_t table) {
  const std::scoped_lock lock(mutex_);
  ++progress_.at(table).pieces_done;
  listener_(progress_);
}

void Journal::report(std::size_t table, const std::string& account, const Diagnostic& diagnostic) {
  const std::scoped_lock lock(mutex_);
  add_once(result_of(table, account).diagnostics, diagnostic);
}

void Journal::report(std::size_t table, const Diagnostic& diagnostic) {
  const std::scoped_lock lock(mutex_);
  add_once(run_.tables.at(table).diagnostics, diagnostic);
}

void Journal::bill(std::int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  run_.bytes_billed += bytes;
}

Run Journal::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return run_;
}

}  // namespace millrace::engine
