#include "engine/publisher.h"

#include <algorithm>
#include <ranges>

#include "base/format.h"
#include "base/hashing.h"
#include "engine/part_reader.h"
#include "engine/recovery.h"
#include "model/load_failure.h"
#include "plan/coverage.h"
#include "plan/migration.h"

namespace millrace::engine {

Publisher::Publisher(const RunContext& context, std::size_t table)
    : context_(context),
      index_(table),
      plan_(context.plan.tables.at(table)),
      queued_{.transfer = context.lease.transfer(), .target = plan_.target, .whole_accounts = plan_.whole_accounts()} {}

void Publisher::add(std::vector<Part> parts, std::vector<std::string> dropped_accounts) {
  // A reused part is now this run's, so that a successor knows this run to have loaded it.
  for (Part& part : parts) part.origin.run_id = context_.run_id;
  queued_.parts.append_range(parts | std::views::as_rvalue);
  queued_.dropped_accounts.append_range(dropped_accounts | std::views::as_rvalue);
}

bool Publisher::has_work() const {
  return in_doubt_ || !queued_.parts.empty() || !queued_.dropped_accounts.empty();
}

void Publisher::publish(Warehouse& warehouse) {
  const Migration layout = prepare_table(warehouse);
  while (has_work()) {
    if (!in_doubt_) {
      in_doubt_ = queued_;
      in_doubt_->id = random_uuid();
      // Rows of like days lie together, so that a window touches little of the table.
      std::ranges::sort(in_doubt_->parts, std::greater{}, &Part::days);
      queued_.parts.clear();
      queued_.dropped_accounts.clear();
    }
    commit(warehouse, layout, *in_doubt_);
    in_doubt_.reset();
  }
  for (const Diagnostic& caveat : warehouse.caveats()) {
    if (!std::ranges::contains(context_.plan.diagnostics, caveat)) context_.journal.report(index_, caveat);
  }
}

// Other programs may have had the warehouse since the run was planned, so it is looked at again.
Migration Publisher::prepare_table(Warehouse& warehouse) {
  StateStore& state = context_.environment.state();
  const Inspection inspection = inspect(state, warehouse, plan_.target);
  if (inspection.lost_commit) {
    state.void_coverage(plan_.target, *inspection.lost_commit);
    context_.journal.report(index_,
                            {.message = formatted("`{}` was dropped or changed during the run", plan_.target.table),
                             .fix = "sync again to fill it",
                             .kind = ErrorKind::conflict});
  }
  Migration migration = plan::plan_migration(*plan_.table, inspection.stored);
  if (migration.needed) warehouse.migrate(plan_.target.table, migration);
  return migration;
}

std::vector<AccountScope> Publisher::scope_of(const PendingCommit& pending) const {
  std::map<std::string, DaySet> days;
  for (const Part& part : pending.parts) {
    DaySet& deleted = days[part.account];
    if (plan_.table->mode == Mode::incremental) deleted.add(part.days);
    if (plan_.table->mode == Mode::daily_snapshot) deleted.add({part.origin.fetched_on, part.origin.fetched_on});
  }
  std::vector<AccountScope> scope;
  scope.reserve(days.size() + pending.dropped_accounts.size());
  for (const plan::AccountPlan& account : plan_.accounts) {
    const auto deleted = days.find(account.run_account.account.id);
    if (deleted == days.end()) continue;
    scope.push_back({.account = deleted->first,
                     .days = plan_.replaces_accounts() ? std::nullopt : std::optional(deleted->second),
                     .start = plan_.replaces_accounts() ? account.needed.history.bounds().first : account.start});
  }
  for (const auto& account : pending.dropped_accounts) scope.push_back({.account = account, .dropped = true});
  return scope;
}

void Publisher::commit(Warehouse& warehouse, const Migration& layout, const PendingCommit& pending) {
  const TransferTable& table = *plan_.table;
  if (!synced_at_) synced_at_ = context_.environment.clock().now();
  const Stamp stamp{context_.run_id, *synced_at_, table.mode == Mode::daily_snapshot};

  StateStore& state = context_.environment.state();
  state.begin_commit(context_.lease, pending);
  const Receipt receipt = warehouse.commit({
      .id = pending.id,
      .table = table.name,
      .sync_id = stamp.sync_id,
      .time = context_.environment.clock().now(),
      .fence = context_.lease.fence(),
      .shape = layout.shape,
      .day_column = layout.day_column,
      .scope = scope_of(pending),
      .rows = read_parts(context_.spool, pending.parts, layout, stamp),
      .row_count = std::ranges::fold_left(pending.parts | std::views::transform(&Part::rows), 0L, std::plus{}),
  });
  confirm(state, pending, receipt);
  // Freeing large files takes a while, and the next commit need not wait for it.
  cleanup_ = std::jthread([&spool = context_.spool, parts = pending.parts] { spool.remove_files(parts); });
  record(pending, receipt);
}

void Publisher::record(const PendingCommit& pending, const Receipt& receipt) const {
  Journal& journal = context_.journal;
  const bool by_day = plan_.table->query.dated() && !keeps_snapshots(plan_.table->mode);
  std::map<std::string, DaySet> emptied;
  std::map<std::string, bool> answered;
  for (const Part& part : pending.parts) {
    journal.count(index_, part.account, {.rows_inserted = part.rows});
    if (by_day) emptied[part.account].add(plan::emptied_days(part, receipt));
    answered[part.account] |= !part.answered.empty();
  }
  for (const auto& [account, deletion] : receipt.deleted) {
    journal.count(index_, account, {.rows_deleted = deletion.rows});
    if (!answered.contains(account)) {
      journal.report(index_, account, {Severity::note, "its rows were deleted, as it is no longer selected"});
    } else if (by_day ? !emptied[account].empty() : !answered[account]) {
      journal.report(index_, account,
                     {Severity::warning,
                      formatted("the platform gave an empty answer{}, so the stored rows were deleted",
                                by_day ? " for " + to_text(emptied[account]) : ""),
                      "the next sync asks again"});
    }
  }
}

void Publisher::report_failure(const Error& error) const {
  const Diagnostic diagnostic{.message = formatted("{}{}", kLoadFailure, error.what()),
                              .fix = error.fix().empty() ? "sync again; what was fetched is kept" : error.fix(),
                              .kind = error.kind()};
  for (const PendingCommit& work : {queued_, in_doubt_.value_or(queued_)}) {
    for (const Part& part : work.parts) context_.journal.report(index_, part.account, diagnostic);
    for (const auto& account : work.dropped_accounts) context_.journal.report(index_, account, diagnostic);
  }
}

}  // namespace millrace::engine
