#include "sandbox/meta/world/world.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "sandbox/meta/world/lifelike.h"

namespace millrace::sandbox::meta {
namespace {

constexpr int kFirstUniformAccount = 1001;

void add_to(Figures& sum, const Figures& part) {
  sum.spend_cents += part.spend_cents;
  sum.impressions += part.impressions;
  sum.clicks += part.clicks;
  sum.purchases += part.purchases;
  sum.purchase_value_cents += part.purchase_value_cents;
  sum.leads += part.leads;
}

}  // namespace

World::World(const MetaOptions& options) {
  if (options.shape == MetaShape::lifelike) {
    for (auto& account : lifelike_accounts(options)) add(std::move(account));
  } else if (options.shape == MetaShape::uniform) {
    for (int index = 0; index < options.accounts; ++index) {
      add({{.id = std::to_string(kFirstUniformAccount + index)}, options, static_cast<std::size_t>(options.ads)});
    }
  }
}

void World::add(AdAccount account) {
  const std::scoped_lock lock(mutex_);
  if (locate(account.info().id) != entries_.end()) {
    throw Error(ErrorKind::definition, formatted("the sandbox already has account `{}`", account.info().id),
                "use another id");
  }
  entries_.push_back({.account = std::move(account)});
}

void World::remove(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  entries_.erase(require(id));
}

void World::hide(const std::string& id, bool hidden) {
  const std::scoped_lock lock(mutex_);
  require(id)->hidden = hidden;
}

void World::edit(const std::string& id, const std::function<void(AdAccount&)>& change) {
  const std::scoped_lock lock(mutex_);
  const auto entry = require(id);
  entry->snapshot = {};
  change(entry->account);
}

Snapshot World::even_if_hidden(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  return snapshot_of(*require(id));
}

Snapshot World::find(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto entry = locate(id);
  return entry == entries_.end() || entry->hidden ? Snapshot{} : snapshot_of(*entry);
}

std::vector<Snapshot> World::listed() {
  const std::scoped_lock lock(mutex_);
  std::vector<Snapshot> snapshots;
  for (auto& entry : entries_) {
    if (!entry.hidden) snapshots.push_back(snapshot_of(entry));
  }
  return snapshots;
}

World::Entries::iterator World::locate(const std::string& id) {
  return std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.account.info().id == id; });
}

World::Entries::iterator World::require(const std::string& id) {
  const auto entry = locate(id);
  if (entry == entries_.end()) {
    throw Error(ErrorKind::definition, formatted("the sandbox has no account `{}`", id), "add it first");
  }
  return entry;
}

Snapshot World::snapshot_of(Entry& entry) {
  if (!entry.snapshot.account) {
    entry.snapshot = {.account = std::make_shared<const AdAccount>(entry.account), .version = ++snapshots_};
  }
  return entry.snapshot;
}

std::vector<TruthRow> truth_rows(const AdAccount& account, DayRange days, Instant now) {
  const auto moment = account.moment(now);
  std::vector<Lineage> ads;
  for (const auto ad : account.ads_under({})) ads.push_back(account.lineage({.level = Level::ad, .index = ad}));

  std::vector<TruthRow> rows;
  for (auto day = days.first; day <= std::min(days.last, moment.today); day += Days(1)) {
    for (std::size_t index = 0; index < ads.size(); ++index) {
      const auto& [campaign, adset, ad] = ads[index];
      Figures sum;
      account.visit_day(index, ad.delivery, day, moment,
                        [&](std::string_view /*country*/, const Figures& part) { add_to(sum, part); });
      if (sum == Figures{}) continue;
      rows.push_back({.account_id = account.info().id,
                      .campaign_id = campaign.id,
                      .campaign_name = campaign.name,
                      .adset_id = adset.id,
                      .adset_name = adset.name,
                      .ad_id = ad.id,
                      .ad_name = ad.name,
                      .ad_status = std::string(ads[index].effective_status(Level::ad)),
                      .day = day,
                      .figures = sum});
    }
  }
  return rows;
}

}  // namespace millrace::sandbox::meta
