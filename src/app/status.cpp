#include "app/status.h"

#include <algorithm>
#include <ranges>

#include "plan/coverage.h"
#include "plan/days.h"
#include "plan/fingerprint.h"
#include "plan/schedule_standing.h"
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

std::vector<TransferSummary> summaries_of(engine::Environment& environment,
                                          const std::vector<const TransferDefinition*>& transfers) {
  std::vector<std::string> names;
  for (const auto* transfer : transfers) names.push_back(transfer->name);
  auto recent = environment.state().history().recent(names);
  const Instant now = environment.clock().now();
  ScheduleStore& schedules = environment.state().schedules();
  // One query for a list, rather than one for each transfer.
  std::map<std::string, Standing> standings;
  for (const Standing& standing :
       names.size() == 1 ? std::vector{schedules.standing(names.front())} : schedules.standings()) {
    standings[standing.transfer] = standing;
  }
  std::vector<TransferSummary> summaries;
  summaries.reserve(transfers.size());
  for (auto&& [transfer, runs] : std::views::zip(transfers, recent)) {
    const auto* destination = find_named(environment.definitions().destinations, transfer->destination);
    Standing& standing = standings.try_emplace(transfer->name, transfer->name).first->second;
    plan::follow_schedule(standing, transfer->schedule, *destination->timezone, now, runs);
    const bool runs_next = standing.next_due && !standing.pause;
    summaries.push_back({transfer, destination, standing.pause,
                         runs_next ? std::optional(std::max(*standing.next_due, now)) : std::nullopt, std::move(runs)});
  }
  return summaries;
}

TransferStatus status_of(engine::Environment& environment, const TransferDefinition& transfer) {
  const Definitions& definitions = environment.definitions();
  const Day today =
      day_in(*find_named(definitions.destinations, transfer.destination)->timezone, environment.clock().now());
  TransferStatus status{.summary = summaries_of(environment, {&transfer}).front()};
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
