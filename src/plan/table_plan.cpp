#include "plan/table_plan.h"

#include <algorithm>

#include "base/format.h"
#include "plan/account_plan.h"
#include "plan/caveats.h"
#include "plan/fingerprint.h"
#include "plan/migration.h"
#include "plan/ownership.h"

namespace millrace::plan {
namespace {

bool is_readable(const TableFacts& facts, const std::string& id) {
  return std::ranges::any_of(facts.accounts, [&](const RunAccount& account) { return account.account.id == id; });
}

std::vector<std::string> accounts_to_drop(const TableFacts& facts, const Intent& intent) {
  const bool removes = intent.kind == Intent::Kind::remove;
  if (!removes && facts.table.mode != Mode::full_refresh) return {};
  std::vector<std::string> dropped;
  for (const auto& [id, claim] : facts.claims) {
    if (claim.transfer != facts.transfer.name || is_kept(facts, id, claim) || is_readable(facts, id)) continue;
    // Rows kept under another mode are not a full refresh's to delete.
    const auto held = facts.stored.holdings.find(id);
    if (removes || held == facts.stored.holdings.end() || held->second.shape.mode == Mode::full_refresh) {
      dropped.push_back(id);
    }
  }
  return dropped;
}

// Consent to `--remove` does not stretch to accounts that it was not given for.
bool still_applies(const TableFacts& facts, const Attempt& attempt) {
  if (attempt.definition != fingerprint(facts.table)) return false;
  if (attempt.intent.kind != Intent::Kind::remove) return true;
  std::vector<std::string> affected = accounts_to_drop(facts, attempt.intent);
  for (const RunAccount& account : facts.accounts) affected.push_back(account.account.id);
  return std::ranges::all_of(affected, [&](const auto& id) { return std::ranges::contains(attempt.accounts, id); });
}

void take_on_owed_resync(const TableFacts& facts, TablePlan& plan) {
  if (facts.intent.kind != Intent::Kind::sync || facts.attempts.empty()) return;
  const Attempt& last = facts.attempts.back();
  if (!last.owed || last.intent.kind == Intent::Kind::sync) return;
  if (still_applies(facts, last)) {
    plan.intent = last.intent;
    plan.diagnostics.push_back({Severity::note, "finishing a resync that was left unfinished"});
  } else {
    plan.diagnostics.push_back({Severity::warning,
                                "a resync was left unfinished, and the table or its accounts have changed since",
                                formatted("if you still want it, start again with `{}`", resync_command(facts))});
  }
}

// A renamed transfer also inherits the accounts that it cannot read today.
void plan_claims(const TableFacts& facts, TablePlan& plan) {
  for (const AccountPlan& account : plan.accounts) {
    const std::string& id = account.run_account.account.id;
    const std::string holder = facts.claims.contains(id) ? facts.claims.at(id).transfer : "";
    plan.claims.push_back({id, account.run_account.connection, account.start, holder});
  }
  for (const auto& [id, claim] : facts.claims) {
    if (!is_orphan(facts, claim) || is_readable(facts, id)) continue;
    if (is_kept(facts, id, claim)) {
      plan.claims.push_back({id, claim.connection, claim.start, claim.transfer});
    } else if (facts.stored.holdings.contains(id)) {
      plan.diagnostics.push_back(
          {Severity::note, formatted("no transfer loads account {} any more; its rows are kept as they are", id)});
    }
  }
}

Diagnostic nothing_to_fetch(const Intent& intent) {
  if (!intent.is_backfill()) return {Severity::warning, "the history starts after today, so nothing is fetched"};
  return {.message = "no day of the range can be fetched",
          .fix = intent.from ? "give days that are neither in the future nor too old for the platform"
                             : "add `--from`; without it the range starts where the history does",
          .kind = ErrorKind::definition};
}

}  // namespace

DaySet NeededDays::all() const {
  DaySet days = history;
  for (const DaySet* more : {&missing, &window, &unsettled}) days.add(*more);
  return days;
}

std::vector<std::string> TablePlan::account_ids() const {
  std::vector<std::string> ids = dropped_accounts;
  for (const AccountPlan& account : accounts) ids.push_back(account.run_account.account.id);
  return ids;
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
  take_on_owed_resync(facts, plan);

  std::vector<Piece> pieces;
  for (const RunAccount& run_account : facts.accounts) {
    const std::string& id = run_account.account.id;
    if (const auto refused = refusal(facts, plan.intent, run_account)) {
      plan.account_diagnostics[id].push_back(*refused);
      continue;
    }
    const AccountPlan& account = plan.accounts.emplace_back(plan_account(facts, plan, run_account));
    if (account.needed.all().empty()) plan.account_diagnostics[id].push_back(nothing_to_fetch(facts.intent));
    for (const Part& part : account.reused) {
      for (const Diagnostic& diagnostic : part.diagnostics) add_once(plan.account_diagnostics[id], diagnostic);
    }
    for (const DayRange days : cut_by_time(account.to_fetch, facts.table.query_for(id))) pieces.push_back({id, days});
  }
  plan.chunks = group_into_chunks(std::move(pieces), facts.table.query.chunk_size.accounts);
  plan.dropped_accounts = accounts_to_drop(facts, plan.intent);
  plan_claims(facts, plan);
  add_caveats(facts, plan);
  return plan;
}

}  // namespace millrace::plan
