#include "engine/loader.h"

#include <algorithm>

namespace millrace::engine {

Loader::Loader(const RunContext& context)
    : context_(context),
      destination_(context.environment.destination(context.request.transfer.destination)),
      pace_(destination_.commit_pace()) {
  for (const plan::TablePlan& plan : context.plan.tables) {
    Table& table = tables_.emplace_back(plan, Publisher(context, tables_.size()));
    table.last_commit = context.plan.now;
    for (const auto& chunk : plan.chunks) table.pieces_left += chunk.pieces.size();
    for (const auto& account : plan.accounts) table.sealed.append_range(account.reused);
  }
}

void Loader::piece_sealed(std::size_t table, Part part) {
  const std::scoped_lock lock(mutex_);
  Table& entry = tables_.at(table);
  --entry.pieces_left;
  entry.sealed_rows += part.rows;
  entry.sealed.push_back(std::move(part));
  changed_.notify_one();
}

void Loader::piece_failed(std::size_t table, const std::string& account, ErrorKind kind) {
  const std::scoped_lock lock(mutex_);
  Table& entry = tables_.at(table);
  --entry.pieces_left;
  entry.failed_accounts.insert(account);
  if (kind == ErrorKind::throttled) entry.throttled_accounts.insert(account);
  entry.met_passing_failure |= kind == ErrorKind::throttled || kind == ErrorKind::transient;
  changed_.notify_one();
}

bool Loader::is_due(const Table& table) const {
  if (table.last_round) return false;
  if (table.pieces_left == 0) return true;
  if (table.plan.whole_accounts() || table.postponed || table.sealed.empty()) return false;
  return table.sealed_rows >= pace_.rows ||
         context_.environment.clock().now() - table.last_commit >= pace_.longest_gathering;
}

void Loader::hand_over(Table& table) {
  table.last_round = table.pieces_left == 0;
  table.sealed_rows = 0;
  std::vector<Part> ready;
  std::vector<Part> useless;
  for (Part& part : std::exchange(table.sealed, {})) {
    if (!table.plan.whole_accounts() || !table.failed_accounts.contains(part.account)) {
      ready.push_back(std::move(part));
    } else if (!table.throttled_accounts.contains(part.account)) {
      // Parts that cost scarce quota wait for the next run. The others are better fetched afresh.
      useless.push_back(std::move(part));
    }
  }
  context_.spool.discard(useless);
  // A run that could read nothing deletes nothing.
  const bool drops = table.last_round && (table.failed_accounts.empty() || !ready.empty());
  table.publisher.add(std::move(ready), drops ? table.plan.dropped_accounts : std::vector<std::string>());
}

std::vector<Loader::Table*> Loader::wait_for_due_tables(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, pace_.longest_gathering,
                    [&] { return std::ranges::any_of(tables_, [&](const Table& table) { return is_due(table); }); });
  std::vector<Table*> due;
  for (Table& table : tables_) {
    if (stop.stop_requested() || !is_due(table)) continue;
    hand_over(table);
    due.push_back(&table);
  }
  return due;
}

void Loader::load(const std::vector<Table*>& tables, const std::stop_token& stop) {
  std::unique_ptr<Warehouse> warehouse;
  std::optional<Error> unavailable;
  const auto try_to_publish = [&](Publisher& publisher) -> std::optional<Error> {
    if (!publisher.has_work()) return std::nullopt;
    if (unavailable) return unavailable;
    std::optional<Error> failure;
    try {
      if (!warehouse) warehouse = destination_.open(Access::write, stop);
      publisher.publish(*warehouse);
    } catch (const std::exception& exception) {
      failure = as_error(exception);
      if (!warehouse) return unavailable = failure;
    }
    context_.journal.bill(warehouse->take_bytes_billed());
    if (failure) warehouse.reset();
    return failure;
  };

  for (Table* table : tables) {
    const auto failure = try_to_publish(table->publisher);
    // A lost reply looks like a failure. Repeating the commit tells them apart.
    const bool failed = failure && (!table->publisher.has_commit_in_doubt() || try_to_publish(table->publisher));
    table->last_commit = context_.environment.clock().now();
    table->postponed = failed;
    table->loaded = table->last_round && !failed;
    if (failed && table->last_round && failure->kind() != ErrorKind::cancelled)
      table->publisher.report_failure(*failure);
  }
}

void Loader::run(const std::stop_token& stop) {
  const auto has_more_rounds = [&] { return !std::ranges::all_of(tables_, &Table::last_round); };
  while (has_more_rounds() && !stop.stop_requested()) {
    const auto due = wait_for_due_tables(stop);
    load(due, stop);
    if (!due.empty() && has_more_rounds()) context_.environment.state().save_run(context_.journal.snapshot());
  }
}

std::vector<AttemptEnd> Loader::ends() const {
  const bool cancelled = context_.request.stop.stop_requested();
  std::vector<AttemptEnd> ends;
  for (const Table& table : tables_) {
    if (has_errors(table.plan.diagnostics)) continue;
    // After a cancellation even a finished table stays open, so that the next sync adds no second snapshot.
    const bool interrupted = cancelled || !table.loaded;
    const bool carries_on = interrupted || (table.met_passing_failure && table.plan.intent.kind != Intent::Kind::sync);
    // A `--remove` that failed in front of its user is theirs to repeat.
    const bool owed = !cancelled && context_.request.intent.kind != Intent::Kind::remove;
    ends.push_back({table.plan.target, carries_on, owed, interrupted});
  }
  return ends;
}

}  // namespace millrace::engine
