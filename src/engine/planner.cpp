#include "engine/planner.h"

#include <algorithm>
#include <future>
#include <ranges>

#include "base/format.h"
#include "engine/accounts.h"
#include "engine/recovery.h"
#include "engine/spool.h"

namespace millrace::engine {
namespace {

template <typename Item>
std::vector<Item> on_target(std::vector<Item> items, const Target& target) {
  std::erase_if(items, [&](const Item& item) { return item.target != target; });
  return items;
}

class Planner {
 public:
  Planner(Environment& environment, const RunRequest& request, Instant now, const Lease* lease)
      : environment_(environment), state_(environment.state()), request_(request), now_(now), lease_(lease) {}

  RunPlan plan() && {
    auto listing = std::async(std::launch::async,
                              [&] { return resolve_accounts(environment_, request_.transfer, now_, request_.stop); });
    const auto inspections = inspect_tables();
    accounts_ = listing.get();

    plan_.diagnostics.append_range(accounts_.diagnostics);
    if (accounts_.readable.empty() && has_errors(plan_.diagnostics)) return std::move(plan_);
    attempts_ = state_.attempts(request_.transfer.name);
    parts_ = Spool(environment_.spool_folder(), request_.transfer.name, state_).sealed_parts();
    for (const auto& [table, inspection] : std::views::zip(request_.tables, inspections)) {
      plan_.tables.push_back(plan_table(*table, inspection));
    }
    return std::move(plan_);
  }

 private:
  [[nodiscard]] Target target_of(const TransferTable& table) const {
    return plan::target_of(environment_.definitions(), request_.transfer, table);
  }

  [[nodiscard]] bool has_commit_in_doubt(const TransferTable* table) const {
    return std::ranges::contains(state_.pending_commits(target_of(*table)), request_.transfer.name,
                                 &PendingCommit::transfer);
  }

  std::vector<Inspection> inspect_tables() {
    // Before we take a commit for lost, whoever sent it must be unable to make it after all.
    const bool fencing = lease_ != nullptr && std::ranges::any_of(request_.tables, [&](const TransferTable* table) {
                           return has_commit_in_doubt(table);
                         });
    const auto warehouse = environment_.destination(request_.transfer.destination)
                               .open(fencing ? Access::write : Access::read, request_.stop);

    std::vector<Inspection> inspections;
    for (const TransferTable* table : request_.tables) {
      const Target target = target_of(*table);
      if (fencing && has_commit_in_doubt(table)) warehouse->raise_fence(target.table, lease_->fence());
      if (lease_ != nullptr) settle_pending_commits(state_, *warehouse, target, *lease_);
      inspections.push_back(inspect(state_, *warehouse, target));
    }
    plan_.diagnostics = warehouse->caveats();
    plan_.bytes_billed = warehouse->take_bytes_billed();
    return inspections;
  }

  plan::TablePlan plan_table(const TransferTable& table, const Inspection& inspection) {
    const Target target = target_of(table);
    plan::TableFacts facts{.definitions = environment_.definitions(),
                           .transfer = request_.transfer,
                           .table = table,
                           .now = now_,
                           .intent = request_.intent,
                           .accounts = accounts_.readable,
                           .stored = inspection.stored,
                           .claims = state_.claims(target),
                           .attempts = on_target(attempts_, target),
                           .parts = on_target(parts_, target)};
    if (inspection.lost_commit) {
      if (lease_ != nullptr) state_.void_coverage(target, *inspection.lost_commit);
      for (Claim& claim : facts.claims | std::views::values) claim.spans.clear();
    }
    try {
      plan::TablePlan plan = plan::plan_table(facts);
      report_absent_accounts(facts, accounts_, plan);
      if (inspection.lost_commit && table.mode != Mode::full_refresh) {
        plan.diagnostics.push_back(
            {Severity::warning,
             formatted("`{}` was dropped, changed or restored outside Millrace; {}", table.name,
                       keeps_snapshots(table.mode) ? "any snapshots that it lost cannot be fetched again"
                                                   : "its days are fetched again")});
      }
      return plan;
    } catch (const Error& error) {
      return {.table = &table, .target = target, .diagnostics = {to_diagnostic(error)}};
    }
  }

  Environment& environment_;
  StateStore& state_;
  const RunRequest& request_;
  Instant now_;
  const Lease* lease_;

  RunPlan plan_{.now = now_};
  ResolvedAccounts accounts_;
  std::vector<Attempt> attempts_;
  std::vector<Part> parts_;
};

}  // namespace

RunPlan make_plan(Environment& environment, const RunRequest& request, Instant now, const Lease* lease) {
  return Planner(environment, request, now, lease).plan();
}

Run expected_run(Run run, const RunPlan& plan) {
  run.diagnostics = plan.diagnostics;
  run.bytes_billed = plan.bytes_billed;
  for (const plan::TablePlan& table : plan.tables) {
    auto by_account = table.account_diagnostics;
    for (const auto& account : table.accounts) by_account.try_emplace(account.run_account.account.id);
    TableResult& result = run.tables.emplace_back(table.table->key, table.table->mode, table.diagnostics);
    for (auto& [id, diagnostics] : by_account) result.accounts.push_back({id, {}, std::move(diagnostics)});
  }
  return run;
}

}  // namespace millrace::engine
