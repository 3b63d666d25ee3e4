#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/format.h"
#include "config/reader.h"
#include "config/warehouse_names.h"

namespace millrace::config {
namespace {

// The accounts that both transfers are sure to load, in words. Only the platform knows what `all` holds.
std::optional<std::string> find_overlap(const TransferDefinition& one, const TransferDefinition& other) {
  const auto is_shared = [&](const std::string& name) { return std::ranges::contains(other.connections, name); };
  if (const auto& listed = one.accounts.listed) {
    if (!other.accounts.listed && !std::ranges::all_of(one.connections, is_shared)) return std::nullopt;
    const auto id = std::ranges::find_if(*listed, [&](const std::string& each) {
      return !one.accounts.excluded.contains(each) && other.accounts.includes(each);
    });
    return id == listed->end() ? std::nullopt : std::optional("account " + ticked(*id));
  }
  // `other` then loads whatever `one` loads through that connection.
  const auto connection = std::ranges::find_if(one.connections, is_shared);
  if (other.accounts.listed || connection == one.connections.end() ||
      !std::ranges::includes(one.accounts.excluded, other.accounts.excluded)) {
    return std::nullopt;
  }
  return "the accounts of " + ticked(*connection);
}

std::optional<Diagnostic> find_double_claim(const TransferDefinition& first, const TransferDefinition& second,
                                            const std::string& table) {
  const auto overlap = find_overlap(first, second).or_else([&] { return find_overlap(second, first); });
  if (!overlap) return std::nullopt;
  return Diagnostic{.message = formatted("{} and {} both load {} into the table `{}`", ticked(first.name),
                                         ticked(second.name), *overlap, table),
                    .fix = "keep their accounts apart with `accounts` or `exclude`, or give one a `table_prefix`",
                    .line = second.line};
}

// At most one for each transfer, since transfers that share a table tend to share them all.
Diagnostics find_double_claims(const Definitions& definitions) {
  Diagnostics claims;
  std::map<std::pair<std::string, std::string>, std::vector<const TransferDefinition*>> loaders;  // By place and name.
  for (const auto& transfer : definitions.transfers) {
    const auto* destination = find_named(definitions.destinations, transfer.destination);
    if (destination == nullptr) continue;
    std::set<const TransferDefinition*> compared;
    std::optional<Diagnostic> claim;
    for (const auto& table : transfer.tables) {
      auto& earlier = loaders[{place_of(*destination), table.name}];
      for (const auto* other : earlier) {
        if (!claim && compared.insert(other).second) claim = find_double_claim(*other, transfer, table.name);
      }
      earlier.push_back(&transfer);
    }
    if (claim) claims.push_back(*claim);
  }
  return claims;
}

}  // namespace

Diagnostics check_readiness(const Definitions& definitions) {
  Diagnostics diagnostics = find_double_claims(definitions);
  for (const auto& connection : definitions.connections) diagnostics.append_range(connection.unusable);
  for (const auto& destination : definitions.destinations) diagnostics.append_range(destination.unusable);
  for (const auto& channel : definitions.notifications) diagnostics.append_range(channel.unusable);
  diagnostics.append_range(definitions.server.unusable);
  std::ranges::stable_sort(diagnostics, {}, &Diagnostic::line);
  // Entries that share settings through an anchor lack the same variables.
  diagnostics.erase(std::ranges::unique(diagnostics).begin(), diagnostics.end());
  return diagnostics;
}

}  // namespace millrace::config
