#pragma once

#include <algorithm>

#include "sandbox/meta/meta_sandbox.h"
#include "source_harness.h"
#include "sources/meta_ads/platform.h"

namespace millrace::testing {

namespace meta = sandbox::meta;

// Account 1001 has 45 ads in three campaigns, each with a row on every day.
class MetaAdsTest : public ::testing::Test, public SourceHarness {
 protected:
  MetaAdsTest() { reconnect(); }
  ~MetaAdsTest() override { disconnect(); }

  void reconnect(Settings settings = {}) {
    settings.insert({{"base_url", {server.url()}}, {"access_token", {server.token()}}});
    connect(meta_ads::platform(), settings);
  }

  RecordingSink read_table() { return read(table, account, days); }
  std::string table_failure() { return failure(table, account, days); }

  [[nodiscard]] std::ptrdiff_t calls_to(meta::Endpoint endpoint) const {
    return std::ranges::count(server.requests(), endpoint, &meta::Request::endpoint);
  }

  // The next reply, word for word.
  void reply_with(const std::string& body, std::map<std::string, std::string> headers = {}, int status = 200) {
    server.add_fault(sandbox::RawReply{.status = status, .headers = std::move(headers), .body = body}, {.times = 1});
  }

  // Makes `account` a new one, with nothing in it.
  void use_new_account(const std::string& id, const std::string& currency = "USD") {
    server.add_account({.id = id, .currency = currency});
    account = {.id = id, .currency = currency};
  }

  // An ad in a campaign of its own, whose id is the ad's and a 0. It spent 5.00 on the first day.
  void add_ad(const std::string& id, const std::string& campaign_name, const std::string& status = "ACTIVE") {
    server.add_campaign(account.id, {.id = id + "0", .name = campaign_name, .status = status});
    server.add_ad(account.id, {.id = id, .campaign_id = id + "0", .name = campaign_name + " ad"});
    server.set_figures(account.id, id, days.first, {.spend_cents = 500, .impressions = 100});
  }

  sandbox::MetaSandbox server{
      {.shape = sandbox::MetaShape::uniform, .ads = 45, .late_conversions = false, .intraday_growth = false}, clock};
  Account account{.id = "1001", .currency = "USD"};
  TableDefinition table{.report = "insights", .dimensions = {"date", "ad_id"}, .metrics = {"spend", "reach"}};
  DayRange days{.first = day("2026-02-01"), .last = day("2026-02-28")};
};

}  // namespace millrace::testing
