#include "plan/ownership.h"

#include <algorithm>

#include "base/format.h"
#include "plan/coverage.h"
#include "plan/days.h"

namespace millrace::plan {
namespace {

// A claim passes on once its transfer is gone, or no longer loads that account into that table.
bool is_held_by_another(const TableFacts& facts, const std::string& account, const Claim& claim) {
  const auto* holder = find_named(facts.definitions.transfers, claim.transfer);
  if (holder == nullptr || holder->name == facts.transfer.name) return false;
  const Target target = target_of(facts.definitions, facts.transfer, facts.table);
  const auto writes_target = [&](const TransferTable& table) {
    return target_of(facts.definitions, *holder, table) == target;
  };
  return std::ranges::any_of(holder->tables, writes_target) &&
         !is_deselected(facts.definitions, *holder, account, claim);
}

RowShape shape_of(const TransferTable& table) {
  return {table.mode, table.query.aggregation};
}

// Whether the stored rows can stay, or are replaced without loss, under the table's present shape.
bool can_reshape(const TableFacts& facts, const RunAccount& account, const Holding& held) {
  const RowShape from = held.shape;
  const RowShape to = shape_of(facts.table);
  if (from == to) return true;
  if (keeps_snapshots(from.mode) || keeps_snapshots(to.mode)) return false;
  if (to.mode == Mode::incremental) return from.aggregation == to.aggregation;
  if (from.mode == Mode::full_refresh) return true;

  // A full refresh would delete what an incremental table has kept from before its history.
  const Calendar calendar(facts.table.query_for(account.account.id), account.today);
  return from.aggregation == to.aggregation && held.start >= calendar.history(facts.table.history).first;
}

// The stored shape that the account cannot leave. A new account is held back with the others, so that undoing the
// change mends them all.
std::optional<RowShape> shape_in_the_way(const TableFacts& facts, const RunAccount& account) {
  const auto& holdings = facts.stored.holdings;
  const bool is_new = !holdings.contains(account.account.id);
  for (const RunAccount& other : is_new ? std::span(facts.accounts) : std::span(&account, 1)) {
    const auto held = holdings.find(other.account.id);
    if (held != holdings.end() && !can_reshape(facts, other, held->second)) return held->second.shape;
  }
  return std::nullopt;
}

std::string describe(RowShape shape) {
  return formatted("{} ({})", name_of(shape.mode), name_of(shape.aggregation));
}

std::string shell_word(const std::string& text) {
  if (text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.") ==
      std::string::npos) {
    return text;
  }
  return "'" + join(split(text, '\''), R"('\'')") + "'";
}

}  // namespace

bool is_deselected(const Definitions& definitions, const TransferDefinition& transfer, const std::string& account,
                   const Claim& claim) {
  if (!transfer.accounts.includes(account)) return true;
  // A connection that is no longer defined may only have been renamed.
  return !transfer.accounts.listed && !std::ranges::contains(transfer.connections, claim.connection) &&
         find_named(definitions.connections, claim.connection) != nullptr;
}

bool is_orphan(const TableFacts& facts, const Claim& claim) {
  return find_named(facts.definitions.transfers, claim.transfer) == nullptr;
}

bool is_kept(const TableFacts& facts, const std::string& account, const Claim& claim) {
  return (claim.transfer == facts.transfer.name || is_orphan(facts, claim)) &&
         !is_deselected(facts.definitions, facts.transfer, account, claim);
}

std::string resync_command(const TableFacts& facts) {
  return formatted("millrace resync {} --table {}", shell_word(facts.transfer.name), shell_word(facts.table.key));
}

std::optional<Diagnostic> refusal(const TableFacts& facts, const Intent& intent, const RunAccount& account) {
  const std::string& id = account.account.id;
  if (const auto claim = facts.claims.find(id);
      claim != facts.claims.end() && is_held_by_another(facts, id, claim->second)) {
    return Diagnostic{.message = formatted("transfer `{}` already loads this account into `{}`", claim->second.transfer,
                                           facts.table.name),
                      .fix = "take the account out of one of the two transfers, or give one a `table_prefix`",
                      .kind = ErrorKind::definition};
  }
  const auto stored = intent.kind == Intent::Kind::remove ? std::nullopt : shape_in_the_way(facts, account);
  if (!stored) return std::nullopt;
  return Diagnostic{.message = formatted("changing mode or aggregation from {} to {} would double or destroy rows",
                                         describe(*stored), describe(shape_of(facts.table))),
                    .fix = formatted("undo the change, or replace the rows with `{} --remove`", resync_command(facts)),
                    .kind = ErrorKind::definition};
}

}  // namespace millrace::plan
