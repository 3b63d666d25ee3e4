#include "app/requests.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "app/lookup.h"
#include "app/workspace.h"
#include "base/format.h"

namespace millrace::app {
namespace {

bool is_called(const TransferTable& table, const std::string& name) {
  return table.key == name || table.name == to_lower(name);
}

[[noreturn]] void refuse_unknown_table(const std::vector<const TransferDefinition*>& transfers,
                                       const std::string& name) {
  std::vector<std::string> keys;
  for (const auto* transfer : transfers)
    keys.append_range(transfer->tables | std::views::transform(&TransferTable::key));
  throw Error(ErrorKind::definition, formatted("there is no table `{}`", excerpt(name)),
              suggest(name, keys, "`millrace status` lists the tables"));
}

void check_intent(const Intent& intent) {
  if (intent.is_backfill() && intent.kind == Intent::Kind::remove) {
    throw Error(ErrorKind::definition, "`--remove` replaces every day, so it takes no range",
                "drop `--remove` to fetch just that range again");
  }
  if (intent.from && intent.to && *intent.from > *intent.to) {
    throw Error(ErrorKind::definition,
                formatted("the range starts on {}, after it ends on {}", to_text(*intent.from), to_text(*intent.to)),
                "swap `--from` and `--to`");
  }
}

// The other modes always hold the whole history and nothing else, so a range means nothing to them.
void keep_tables_for_backfill(engine::RunRequest& request, bool tables_were_named) {
  const auto dropped =
      std::erase_if(request.tables, [](const TransferTable* table) { return table->mode != Mode::incremental; });
  if (dropped > 0 && (tables_were_named || request.tables.empty())) {
    throw Error(ErrorKind::definition, "only an incremental table can be backfilled by range",
                "drop `--from` and `--to`, or lengthen the table's `history`");
  }
}

}  // namespace

std::vector<const TransferDefinition*> select_transfers(const Definitions& definitions,
                                                        const std::vector<std::string>& names) {
  std::vector<const TransferDefinition*> selected;
  if (names.empty()) {
    for (const auto& transfer : definitions.transfers) selected.push_back(&transfer);
  }
  for (const auto& name : names) {
    const auto* transfer = &look_up("transfer", definitions.transfers, name);
    if (!std::ranges::contains(selected, transfer)) selected.push_back(transfer);
  }
  return selected;
}

const TransferTable& select_table(const TransferDefinition& transfer, const std::string& name) {
  const auto found = std::ranges::find_if(transfer.tables, [&](const auto& table) { return is_called(table, name); });
  if (found == transfer.tables.end()) refuse_unknown_table({&transfer}, name);
  return *found;
}

std::vector<engine::RunRequest> make_requests(const Definitions& definitions, const std::vector<std::string>& transfers,
                                              const std::vector<std::string>& tables, const Intent& intent,
                                              const std::stop_token& stop) {
  check_intent(intent);
  const auto selected = select_transfers(definitions, transfers);
  if (selected.empty()) {
    throw Error(ErrorKind::definition, "millrace.yaml has no transfers",
                "add one, such as `transfers: {my_transfer: {connection: NAME}}`");
  }
  std::set<std::string> unmatched(std::from_range, tables);
  std::vector<engine::RunRequest> requests;
  for (const auto* transfer : selected) {
    engine::RunRequest request{.transfer = *transfer, .intent = intent, .stop = stop};
    for (const TransferTable& table : transfer->tables) {
      const auto names_it = [&](const std::string& name) { return is_called(table, name); };
      if (tables.empty() || std::ranges::any_of(tables, names_it)) request.tables.push_back(&table);
      std::erase_if(unmatched, names_it);
    }
    if (intent.is_backfill()) keep_tables_for_backfill(request, !tables.empty());
    if (!request.tables.empty()) requests.push_back(std::move(request));
  }
  if (!unmatched.empty()) refuse_unknown_table(selected, *unmatched.begin());
  return requests;
}

void require_ready(const Definitions& definitions, const TransferDefinition& transfer) {
  for (const auto& name : transfer.connections) require_usable(find_named(definitions.connections, name)->unusable);
  require_usable(find_named(definitions.destinations, transfer.destination)->unusable);
}

const DestinationDefinition& select_destination(const Definitions& definitions, const std::string& name) {
  if (!name.empty()) return look_up("destination", definitions.destinations, name);
  if (definitions.destinations.size() == 1) return definitions.destinations.front();
  const std::set used(std::from_range, definitions.transfers | std::views::transform(&TransferDefinition::destination));
  if (used.size() == 1) return look_up("destination", definitions.destinations, *used.begin());
  throw Error(ErrorKind::definition, "there are several destinations",
              "pick one with `--destination`: " +
                  join(definitions.destinations | std::views::transform(&DestinationDefinition::name), ", "));
}

}  // namespace millrace::app
