#include "app/status.h"

#include <algorithm>

#include "plan/coverage.h"
#include "plan/days.h"
#include "plan/fingerprint.h"
#include "plan/table_plan.h"

namespace millrace::app {
namespace {

AccountStatus account_status(const TransferTable& table, const std::string& account, const Claim& claim, Day today) {
  AccountStatus status{.account = account};
  for (const Span& span : claim.spans) status.fetched_at = std::max(status.fetched_at, {span.origin.fetched_at});
  const Query& query = table.query_for(account);
  if (!query.dated()) return status;

  const DaySet loaded = plan::loaded_days(claim.spans);
  status.settled = plan::settled_days(claim.spans);
  status.provisional = loaded.without(status.settled);
  // The account's own day may be a day behind the destination's, so only earlier days are surely due.
  status.missing =
      DaySet({std::max(claim.start, plan::Calendar(query, today).earliest()), today - Days(1)}).without(loaded);
  status.outdated = plan::outdated_days(claim.spans, plan::fingerprint(query));
  return status;
}

}  // namespace

TransferStatus status_of(engine::Environment& environment, const TransferDefinition& transfer) {
  const Definitions& definitions = environment.definitions();
  const Day today =
      day_in(*find_named(definitions.destinations, transfer.destination)->timezone, environment.clock().now());
  TransferStatus status{.transfer = &transfer};
  for (Run& run : environment.state().runs(transfer.name, "", 1)) status.last_run = std::move(run);
  for (const TransferTable& table : transfer.tables) {
    TableStatus& entry = status.tables.emplace_back(&table);
    for (const auto& [account, claim] : environment.state().claims(plan::target_of(definitions, transfer, table))) {
      const bool is_ours =
          claim.transfer == transfer.name || find_named(definitions.transfers, claim.transfer) == nullptr;
      if (is_ours && transfer.accounts.includes(account)) {
        entry.accounts.push_back(account_status(table, account, claim, today));
      }
    }
  }
  return status;
}

}  // namespace millrace::app
