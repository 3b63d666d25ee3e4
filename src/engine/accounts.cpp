#include "engine/accounts.h"

#include <set>

#include "base/format.h"
#include "plan/ownership.h"

namespace millrace::engine {

ResolvedAccounts resolve_accounts(Environment& environment, const TransferDefinition& transfer, Instant now,
                                  const std::stop_token& stop) {
  const auto* default_zone = find_named(environment.definitions().destinations, transfer.destination)->timezone;
  ResolvedAccounts resolved;
  std::set<std::string> seen;
  for (const auto& connection : transfer.connections) {
    try {
      for (Account& account : environment.source(connection).list_accounts(stop)) {
        if (!transfer.accounts.includes(account.id) || !seen.insert(account.id).second) continue;
        const auto* zone = account.timezone.empty() ? default_zone : find_zone(account.timezone);
        if (zone == nullptr) {
          resolved.unreadable[account.id] = {
              .message = formatted("the account's time zone `{}` is unknown", excerpt(account.timezone)),
              .fix = "update this machine's time zone data, or `exclude` the account",
              .kind = ErrorKind::definition};
          continue;
        }
        resolved.readable.push_back({std::move(account), connection, day_in(*zone, now)});
      }
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::cancelled) throw;
      resolved.diagnostics.push_back(
          resolved.unlisted[connection] = {
              .message = formatted("cannot list the accounts of `{}`: {}", connection, error.what()),
              .fix = error.fix(),
              .kind = error.kind()});
    }
  }
  if (seen.empty() && resolved.diagnostics.empty()) {
    resolved.diagnostics.push_back(
        {.message = "the connection gives access to none of the transfer's accounts",
         .fix = formatted("see what it can read with `millrace accounts {}`", transfer.connections.front()),
         .kind = ErrorKind::permission});
  }
  return resolved;
}

void report_absent_accounts(const plan::TableFacts& facts, const ResolvedAccounts& accounts, plan::TablePlan& plan) {
  std::set<std::string> present;
  for (const auto& account : accounts.readable) present.insert(account.account.id);
  for (const auto& [id, diagnostic] : accounts.unreadable) {
    present.insert(id);
    plan.account_diagnostics[id].push_back(diagnostic);
  }

  const auto see = [](const std::string& connection) {
    return formatted("`millrace accounts {}` shows what it can read", connection);
  };
  for (const auto& [id, claim] : facts.claims) {
    if (!plan::is_kept(facts, id, claim) || !present.insert(id).second) continue;
    plan.account_diagnostics[id].push_back(
        accounts.unlisted.contains(claim.connection)
            ? accounts.unlisted.at(claim.connection)
            : Diagnostic{.severity = Severity::warning,
                         .message = "the connection no longer shows this account, so its rows are kept as they are",
                         .fix = "restore its access; " + see(claim.connection),
                         .kind = ErrorKind::permission});
  }
  for (const auto& id : facts.transfer.accounts.listed.value_or(std::vector<std::string>())) {
    if (facts.transfer.accounts.includes(id) && !present.contains(id)) {
      plan.account_diagnostics[id].push_back(
          {.message = "the connection does not show this account",
           .fix = "check the id and its access; " + see(facts.transfer.connections.front()),
           // If a connection could not be asked, that failure is the cause.
           .kind = accounts.unlisted.empty() ? ErrorKind::permission : accounts.unlisted.begin()->second.kind});
    }
  }
}

}  // namespace millrace::engine
