#include "sandbox/meta/meta_sandbox.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "sandbox/kit/loopback_server.h"
#include "sandbox/kit/request_log.h"
#include "sandbox/meta/server/gateway.h"

namespace millrace::sandbox {

using meta::AdAccount;
using meta::Level;

namespace {

std::string name_or(const std::string& name, const std::string& noun, const std::string& id) {
  return name.empty() ? noun + " " + id : name;
}

}  // namespace

struct MetaSandbox::Parts {
  MetaOptions options;
  Clock& clock;
  meta::World world{options};
  meta::Faults faults{};
  meta::Blocks blocks{};
  meta::Router router{options, world, faults};
  meta::Login login{options};
  meta::Gateway gateway{options, router, faults, blocks, login};
  RequestLog<meta::Request> log{options.log_requests};
  // Last, so that it starts after all that it uses, and stops before.
  LoopbackServer server{options.port, [this](HttpRequest http) { return serve(std::move(http)); }};

  HttpReply serve(HttpRequest http) {
    const auto request = router.classify(std::move(http), clock.now());
    const auto ticket = log.add(request);
    auto reply = gateway.reply_to(request);
    log.set_status(ticket, reply.status);
    return reply;
  }
};

MetaSandbox::MetaSandbox(const MetaOptions& options, Clock& clock) : parts_(std::make_unique<Parts>(options, clock)) {}

MetaSandbox::~MetaSandbox() = default;

std::string MetaSandbox::url() const {
  return parts_->server.url();
}

std::string MetaSandbox::token() const {
  return parts_->options.token;
}

void MetaSandbox::add_account(const meta::Account& account) {
  add_uniform_account(account, 0);
}

void MetaSandbox::add_uniform_account(const meta::Account& account, int ads) {
  parts_->world.add({account, parts_->options, static_cast<std::size_t>(ads)});
}

void MetaSandbox::remove_account(const std::string& account_id) {
  parts_->world.remove(account_id);
}

void MetaSandbox::hide_account(const std::string& account_id, bool hidden) {
  parts_->world.hide(account_id, hidden);
}

void MetaSandbox::add_campaign(const std::string& account_id, const meta::Campaign& campaign) {
  parts_->world.edit(account_id, [&](AdAccount& account) {
    account.add(Level::campaign, {.id = campaign.id,
                                  .name = name_or(campaign.name, "Campaign", campaign.id),
                                  .status = campaign.status,
                                  .objective = campaign.objective,
                                  .daily_budget = campaign.daily_budget,
                                  .lifetime_budget = campaign.lifetime_budget});
  });
}

void MetaSandbox::add_ad(const std::string& account_id, const meta::Ad& ad) {
  parts_->world.edit(account_id, [&](AdAccount& account) {
    const auto campaign = account.require(ad.campaign_id, Level::campaign);
    const auto adset_id = ad.adset_id.empty() ? "9" + ad.campaign_id : ad.adset_id;
    if (!account.find(adset_id)) {
      account.add(Level::adset, {.id = adset_id, .name = "Ad set " + adset_id, .parent = campaign.index});
    }
    account.add(Level::ad, {.id = ad.id,
                            .name = name_or(ad.name, "Ad", ad.id),
                            .status = ad.status,
                            .parent = account.require(adset_id, Level::adset).index});
  });
}

void MetaSandbox::rename(const std::string& account_id, const std::string& object_id, const std::string& name) {
  parts_->world.edit(account_id, [&](AdAccount& account) { account.edit(account.require(object_id)).name = name; });
}

void MetaSandbox::set_status(const std::string& account_id, const std::string& object_id, const std::string& status) {
  parts_->world.edit(account_id, [&](AdAccount& account) { account.edit(account.require(object_id)).status = status; });
}

void MetaSandbox::set_daily_budget(const std::string& account_id, const std::string& campaign_id,
                                   std::int64_t minor_units) {
  parts_->world.edit(account_id, [&](AdAccount& account) {
    account.edit(account.require(campaign_id, Level::campaign)).daily_budget = minor_units;
  });
}

void MetaSandbox::set_figures(const std::string& account_id, const std::string& ad_id, Day day,
                              const meta::Figures& figures, const std::string& country) {
  const auto& [spend, impressions, clicks, purchases, value, leads] = figures;
  if (std::min({spend, impressions, clicks, purchases, value, leads}) < 0) {
    throw Error(ErrorKind::definition, "the sandbox cannot serve a negative figure", "use zero or more");
  }
  parts_->world.edit(account_id, [&](AdAccount& account) {
    account.write(account.require(ad_id, Level::ad).index, day, figures, country);
  });
}

void MetaSandbox::clear_figures(const std::string& account_id, const std::string& ad_id, Day day) {
  set_figures(account_id, ad_id, day, {});
}

void MetaSandbox::restate(const std::string& account_id, DayRange days) {
  parts_->world.edit(account_id, [&](AdAccount& account) { account.restate(days); });
}

std::vector<meta::Account> MetaSandbox::accounts() const {
  std::vector<meta::Account> listed;
  for (const auto& snapshot : parts_->world.listed()) listed.push_back(snapshot.account->info());
  return listed;
}

std::vector<meta::TruthRow> MetaSandbox::truth(const std::string& account_id, DayRange days) const {
  return meta::truth_rows(*parts_->world.even_if_hidden(account_id).account, days, parts_->clock.now());
}

FaultId MetaSandbox::add_fault(meta::Fault fault, meta::Match match) {
  if (std::holds_alternative<meta::Throttle>(fault) && match.times == kUntilCleared) match.times = 1;
  return parts_->faults.add(std::move(fault), std::move(match));
}

void MetaSandbox::clear_fault(FaultId id) {
  parts_->faults.clear(id);
}

void MetaSandbox::clear_faults() {
  parts_->faults.clear_all();
  parts_->blocks.lift_all();
}

int MetaSandbox::times_applied(FaultId id) const {
  return parts_->faults.times_applied(id);
}

void MetaSandbox::expire_token_at(std::optional<Instant> instant) {
  parts_->login.expire_token_at(token(), instant.value_or(Instant::max()));
}

void MetaSandbox::set_consent(meta::Consent consent) {
  parts_->login.set_consent(consent);
}

std::string MetaSandbox::issue_token(std::optional<Instant> expires_at) {
  return parts_->login.issue_token(expires_at.value_or(Instant::max()));
}

std::vector<meta::Request> MetaSandbox::requests() const {
  return parts_->log.entries();
}

std::int64_t MetaSandbox::calls() const {
  return parts_->server.calls();
}

int MetaSandbox::peak_in_flight() const {
  return parts_->server.peak_in_flight();
}

int MetaSandbox::calls_while_blocked() const {
  return parts_->blocks.refusals();
}

void MetaSandbox::clear_requests() {
  parts_->log.clear();
  parts_->server.reset_counts();
  parts_->blocks.reset_refusals();
}

void MetaSandbox::on_request(std::function<void(const meta::Request&)> callback) {
  parts_->log.set_callback(std::move(callback));
}

}  // namespace millrace::sandbox
