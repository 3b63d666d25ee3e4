#include <gmock/gmock.h>

#include <array>

#include "base/error.h"
#include "base/format.h"
#include "graph_client.h"

namespace millrace::sandbox {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

// Spend, impressions, clicks, purchases, their value and leads, in hundredths.
using Sums = std::array<std::int64_t, 6>;

Sums sum_of(const std::vector<json>& rows) {
  Sums sums{};
  for (const auto& row : rows) {
    const Sums part{hundredths(row, "spend"),
                    hundredths(row, "impressions"),
                    hundredths(row, "clicks"),
                    hundredths(row, "actions", "purchase"),
                    hundredths(row, "action_values", "purchase"),
                    hundredths(row, "actions", "lead")};
    std::ranges::transform(sums, part, sums.begin(), std::plus());
  }
  return sums;
}

Sums sum_of(const std::vector<meta::TruthRow>& rows) {
  Sums sums{};
  for (const auto& row : rows) {
    const auto& [spend, impressions, clicks, purchases, value, leads] = row.figures;
    const Sums part{spend, impressions * 100, clicks * 100, purchases * 100, value, leads * 100};
    std::ranges::transform(sums, part, sums.begin(), std::plus());
  }
  return sums;
}

class Figures : public SandboxTest {
 public:
  const DayRange days{day("2026-03-13"), day("2026-03-16")};

  std::vector<json> report(TextMap params, const std::string& account = kShop) {
    params.insert({{"fields", "ad_id,spend,impressions,clicks,actions,action_values"},
                   {"time_range", time_range(to_text(days.first), to_text(days.last))}});
    return client.rows("act_" + account + "/insights", params);
  }

  static std::string any_status(const std::string& level) {
    return filtering(level + ".effective_status", "IN", {"ACTIVE", "PAUSED", "ARCHIVED", "DELETED"});
  }

  void add_shop() {
    sandbox.add_account({.id = "7", .timezone = "Pacific/Auckland"});
    sandbox.add_campaign("7", {.id = "70", .daily_budget = 5000});
    sandbox.add_ad("7", {.id = "700", .campaign_id = "70"});
  }
};

TEST_F(Figures, EveryLevelAddsUpToTheTruth) {
  const auto truth = sum_of(sandbox.truth(kShop, days));
  EXPECT_THAT(truth, ::testing::Each(::testing::Gt(0)));
  EXPECT_EQ(sum_of(report({})), truth);
  for (const std::string level : {"campaign", "adset", "ad"}) {
    EXPECT_EQ(sum_of(report({{"level", level}, {"time_increment", "1"}, {"filtering", any_status(level)}})), truth);
  }
}

TEST_F(Figures, EveryBreakdownAddsUpToTheTruth) {
  for (const auto& account : sandbox.accounts()) {
    const auto truth = sum_of(sandbox.truth(account.id, days));
    for (const auto* breakdowns :
         {"age,gender", "country", "publisher_platform,platform_position", "title_asset,age"}) {
      EXPECT_EQ(sum_of(report({{"breakdowns", breakdowns}, {"limit", "7"}}, account.id)), truth) << breakdowns;
    }
    EXPECT_EQ(sum_of(report({{"action_breakdowns", "action_type,action_device"}}, account.id)), truth);
  }
}

TEST_F(Figures, HoursHaveNoOffSiteConversions) {
  const auto truth = sum_of(sandbox.truth(kShop, days));
  EXPECT_THAT(sum_of(report({{"breakdowns", "hourly_stats_aggregated_by_advertiser_time_zone"}})),
              ElementsAre(truth[0], truth[1], truth[2], 0, 0, 0));
}

TEST_F(Figures, RetiredAdsAreLeftOutByDefault) {
  auto live = sandbox.truth(kShop, days);
  EXPECT_GT(std::erase_if(live, [](const auto& row) { return row.ad_status == "DELETED"; }), 0);
  EXPECT_GT(std::erase_if(live, [](const auto& row) { return row.ad_status == "ARCHIVED"; }), 0);
  EXPECT_EQ(sum_of(report({{"level", "ad"}})), sum_of(live));
}

TEST_F(Figures, ReachDoesNotAddUp) {
  const auto reach = [&](TextMap params) {
    params["fields"] = "reach";
    std::int64_t sum = 0;
    for (const auto& row : report(params)) sum += hundredths(row, "reach");
    return sum;
  };
  EXPECT_LT(reach({}), reach({{"time_increment", "1"}}));
  EXPECT_LT(reach({}), reach({{"level", "ad"}, {"filtering", any_status("ad")}}));
}

TEST_F(Figures, WindowsAreViewsOfTheSameConversions) {
  const auto row = report({{"action_attribution_windows", "1d_click,7d_click,28d_click,1d_view,7d_view"}}).at(0);
  const auto within = [&](const char* window) { return hundredths(row, "action_values", "purchase", window); };
  EXPECT_EQ(within("value"), within("7d_click") + within("1d_view"));
  EXPECT_LT(within("1d_click"), within("7d_click"));
  EXPECT_LT(within("7d_click"), within("28d_click"));
  EXPECT_EQ(within("7d_view"), 0);
}

TEST_F(Figures, PeriodsCountFromSinceAndAreClipped) {
  const auto periods = [&](const char* increment) {
    std::vector<std::string> spans;
    for (const auto& row :
         report({{"time_range", time_range("2026-02-25", "2026-03-05")}, {"time_increment", increment}})) {
      spans.push_back(row.value("date_start", "") + " " + row.value("date_stop", ""));
    }
    return spans;
  };
  EXPECT_THAT(periods("7"), ElementsAre("2026-02-25 2026-03-03", "2026-03-04 2026-03-05"));
  EXPECT_THAT(periods("monthly"), ElementsAre("2026-02-25 2026-02-28", "2026-03-01 2026-03-05"));
  const auto two = formatted("[{},{}]", time_range("2026-03-13", "2026-03-14"), time_range("2026-03-15", "2026-03-16"));
  const auto rows = report({{"time_ranges", two}, {"time_increment", "1"}});
  EXPECT_EQ(rows.size(), 2);
  EXPECT_EQ(sum_of(rows), sum_of(report({})));
}

TEST_F(Figures, FiltersAndSortsRows) {
  auto brand = sandbox.truth(kShop, days);
  std::erase_if(brand, [](const auto& row) { return !row.campaign_name.contains("Brand"); });
  EXPECT_EQ(sum_of(report({{"filtering", filtering("campaign.name", "CONTAIN", "brand")}})), sum_of(brand));
  EXPECT_EQ(client.rows(brand.at(0).campaign_id + "/insights", {{"level", "ad"}}).size(), 2);

  const auto sorted = report({{"level", "ad"}, {"sort", "impressions_descending"}, {"limit", "3"}});
  EXPECT_EQ(sum_of(sorted), sum_of(report({{"level", "ad"}})));
  const auto above_third = filtering("ad.impressions", "GREATER_THAN", sorted.at(2)["impressions"]);
  EXPECT_THAT(report({{"level", "ad"}, {"filtering", above_third}}),
              ::testing::UnorderedElementsAre(sorted.at(0), sorted.at(1)));
}

TEST_F(Figures, TodayGrowsAndConversionsSettleAfterTwentySevenDays) {
  const auto today = [&] { return sum_of(sandbox.truth(kShop, {days.last, days.last})); };
  const auto morning = today();
  clock.advance(14h);
  const auto midnight = today();
  clock.advance(Days(26));
  const auto settled = today();
  clock.advance(Days(100));
  EXPECT_LT(morning[0], midnight[0]);
  EXPECT_EQ(midnight[0], settled[0]);
  EXPECT_LT(midnight[3], settled[3]);
  EXPECT_EQ(today(), settled);
}

TEST_F(Figures, DependOnTheSeedAndOnRestatementsAlone) {
  const auto before = sandbox.truth(kShop, days);
  EXPECT_EQ(MetaSandbox({}, clock).truth(kShop, days), before);
  EXPECT_NE(MetaSandbox({.seed = 2}, clock).truth(kShop, days), before);

  sandbox.restate(kShop, {days.first, days.first});
  const auto after = sandbox.truth(kShop, days);
  EXPECT_NE(after.front(), before.front());
  EXPECT_EQ(after.back(), before.back());
  EXPECT_EQ(sum_of(report({})), sum_of(after));
}

TEST_F(Figures, UniformAdsHaveOneRowEachDay) {
  sandbox.add_uniform_account({.id = "1001"}, 43);
  const auto rows = report({{"level", "ad"}, {"time_increment", "1"}}, "1001");
  EXPECT_EQ(rows.size(), 43 * 4);
  EXPECT_EQ(sum_of(rows), sum_of(sandbox.truth("1001", days)));
  const auto campaigns = report({{"level", "campaign"}}, "1001");
  EXPECT_EQ(campaigns.size(), 3);
  EXPECT_EQ(sum_of(campaigns), sum_of(rows));
}

TEST_F(Figures, WrittenOnesAreServedExactly) {
  add_shop();
  sandbox.set_figures("7", "700", days.first, {.spend_cents = 1005, .impressions = 400, .clicks = 3});
  sandbox.rename("7", "70", "名前 \"x\"");
  EXPECT_THAT(report({{"level", "ad"}, {"fields", "campaign_name,spend,ctr,cpc,action_values"}}, "7"),
              ElementsAre(json{{"campaign_name", "名前 \"x\""},
                               {"spend", "10.05"},
                               {"ctr", "0.75"},
                               {"cpc", "3.35"},
                               {"date_start", "2026-03-13"},
                               {"date_stop", "2026-03-16"}}));
  sandbox.clear_figures("7", "700", days.first);
  EXPECT_EQ(client.get("act_7/insights").text, R"({"data":[]})");
}

TEST_F(Figures, WrittenCountriesKeepTheirOwnRows) {
  add_shop();
  sandbox.set_figures("7", "700", days.first, {.spend_cents = 500}, "FR");
  sandbox.set_figures("7", "700", days.first, {.spend_cents = 300}, "US");
  std::map<std::string, std::string> spend;
  for (const auto& row : report({{"breakdowns", "country"}}, "7")) spend[row["country"]] = row["spend"];
  EXPECT_EQ(spend, (TextMap{{"FR", "5"}, {"US", "3"}}));
  EXPECT_EQ(sandbox.truth("7", days).at(0).figures.spend_cents, 800);
}

TEST_F(Figures, ObjectsAndAccountsChangeWhileItRuns) {
  add_shop();
  sandbox.set_status("7", "70", "PAUSED");
  sandbox.set_daily_budget("7", "70", 6000);
  EXPECT_THAT(client.rows("act_7/ads", {{"fields", "effective_status,campaign{daily_budget}"}}),
              ElementsAre(json{{"id", "700"},
                               {"effective_status", "CAMPAIGN_PAUSED"},
                               {"campaign", {{"id", "70"}, {"daily_budget", "6000"}}}}));
  EXPECT_THROW(sandbox.add_campaign("7", {.id = "70"}), Error);
  EXPECT_THROW(sandbox.set_figures("7", "70", days.first, {}), Error);

  sandbox.hide_account("7");
  sandbox.remove_account(kShop);
  EXPECT_EQ(client.get("act_7").error(), "100/33");
  EXPECT_EQ(client.rows("me/adaccounts", {{"limit", "1"}}).size(), 2);
  sandbox.hide_account("7", false);
  EXPECT_EQ(client.get("act_7").error(), "none");
}

TEST_F(Figures, CachedRepliesAreNeverStale) {
  MetaSandbox cached({.cache_replies = true}, clock);
  GraphClient caller(cached.url(), cached.token());
  const auto expect_fresh = [&] {
    const TextMap params{{"fields", "spend,impressions,clicks,actions,action_values"},
                         {"time_range", time_range("2026-03-13", "2026-03-16")}};
    for (int time = 0; time < 2; ++time) {
      EXPECT_EQ(sum_of(caller.rows(kShopInsights, params)), sum_of(cached.truth(kShop, days)));
    }
  };
  expect_fresh();
  for (const Duration step : {Duration(15min), Duration(Days(1)), Duration(Days(5))}) {
    clock.advance(step);
    expect_fresh();
  }
  cached.restate(kShop, days);
  expect_fresh();
}

}  // namespace
}  // namespace millrace::sandbox
