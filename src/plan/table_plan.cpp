#include "plan/table_plan.h"

#include <algorithm>
#include <format>

#include "plan/account_plan.h"
#include "plan/caveats.h"
#include "plan/fingerprint.h"
#include "plan/migration.h"
#include "plan/ownership.h"

namespace millrace::plan {
namespace {

// A resync that died is still owed. One that was cancelled, or that failed and said so, is not.
void adopt_dead_resync(const TableFacts& facts, TablePlan& plan) {
  if (facts.intent.kind != Intent::Kind::sync || facts.attempts.empty()) return;
  const Attempt& last = facts.attempts.back();
  if (last.ended || last.intent.kind == Intent::Kind::sync) return;
  if (last.definition == fingerprint(facts.table)) {
    plan.intent = last.intent;
    plan.diagnostics.push_back({Severity::note, "finishing a resync that was interrupted"});
  } else {
    plan.diagnostics.push_back({Severity::warning, "a resync was interrupted, and the table has been edited since",
                                std::format("if you still want it, start again with `{}`", resync_command(facts))});
  }
}

void drop_deselected_accounts(const TableFacts& facts, TablePlan& plan) {
  for (const auto& [id, claim] : facts.claims) {
    const auto is_this_one = [&](const RunAccount& account) { return account.account.id == id; };
    if (claim.transfer != facts.transfer.name || std::ranges::any_of(facts.accounts, is_this_one) ||
        !is_deselected(facts.definitions, facts.transfer, id, claim)) {
      continue;
    }
    // Rows kept under another mode are not a full refresh's to delete.
    const auto shape = facts.stored.shapes.find(id);
    if (shape != facts.stored.shapes.end() &&
        (plan.intent.kind == Intent::Kind::remove || shape->second.mode == Mode::full_refresh)) {
      plan.dropped_accounts.push_back(id);
    }
  }
}

}  // namespace

DaySet NeededDays::all() const {
  DaySet days = history;
  for (const DaySet* more : {&missing, &window, &unsettled}) days.add(*more);
  return days;
}

Target target_of(const Definitions& definitions, const TransferDefinition& transfer, const TransferTable& table) {
  return {find_named(definitions.destinations, transfer.destination)->location, table.name};
}

TablePlan plan_table(const TableFacts& facts) {
  TablePlan plan{.table = &facts.table,
                 .target = target_of(facts.definitions, facts.transfer, facts.table),
                 .intent = facts.intent,
                 .migration = plan_migration(facts.table, facts.stored),
                 .diagnostics = facts.table.notes};
  adopt_dead_resync(facts, plan);

  std::vector<Piece> pieces;
  for (const RunAccount& run_account : facts.accounts) {
    const std::string& id = run_account.account.id;
    if (const auto refused = refusal(facts, plan.intent, run_account)) {
      plan.account_diagnostics[id].push_back(*refused);
      continue;
    }
    const AccountPlan& account = plan.accounts.emplace_back(plan_account(facts, plan, run_account));
    if (account.needed.all().empty()) {
      plan.account_diagnostics[id].push_back(
          {Severity::warning, "none of the days asked for can be fetched today",
           "check that they are neither in the future nor too old for the platform"});
    }
    for (const DayRange days : cut_by_time(account.to_fetch, facts.table.query_for(id))) pieces.push_back({id, days});
  }
  plan.chunks = group_into_chunks(std::move(pieces), facts.table.query.chunk_size.accounts);
  if (plan.replaces_accounts()) drop_deselected_accounts(facts, plan);
  add_caveats(facts, plan);
  return plan;
}

}  // namespace millrace::plan
