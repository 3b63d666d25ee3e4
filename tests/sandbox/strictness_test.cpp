#include <gmock/gmock.h>

#include "base/hashing.h"
#include "graph_client.h"

namespace millrace::sandbox {
namespace {

using ::testing::HasSubstr;
using Strictness = SandboxTest;

TEST_F(Strictness, NeedsAVersionAndTheAccountPrefix) {
  EXPECT_EQ(client.get("/" + kShopInsights).error(), "2635");
  EXPECT_EQ(client.get("/v24.0/" + kShopInsights).error(), "2635");
  EXPECT_EQ(client.get("/v28.0/" + kShopInsights).error(), "2500");
  EXPECT_EQ(client.get("/v25.0/" + kShopInsights).error(), "none");
  EXPECT_EQ(client.get(kShop + "/insights").error(), "100/33");
  EXPECT_EQ(client.get("act_1/insights").error(), "100/33");
  EXPECT_EQ(client.get("act_" + kShop + "/insight").error(), "2500");
  EXPECT_EQ(client.post("act_" + kShop + "/campaigns").error(), "100/33");
}

TEST_F(Strictness, NeedsAGoodToken) {
  GraphClient anonymous(sandbox.url());
  EXPECT_EQ(anonymous.get("me").error(), "104");
  EXPECT_EQ(anonymous.get("me", {{"access_token", "wrong"}}).error(), "190");
  EXPECT_EQ(anonymous.get("me", {{"access_token", sandbox.token()}}).error(), "none");

  sandbox.expire_token_at(clock.now() + std::chrono::hours(1));
  EXPECT_EQ(client.get("me/permissions").body()["data"][0]["permission"], "ads_read");
  clock.advance(std::chrono::hours(1));
  EXPECT_EQ(client.get("me").error(), "190/463");
}

TEST_F(Strictness, NeedsTheProofOfAnAppSecret) {
  const MetaSandbox guarded({.app_secret = "secret"}, clock);
  GraphClient caller(guarded.url(), guarded.token());
  EXPECT_EQ(caller.get("me").error(), "100");
  EXPECT_THAT(caller.get("me", {{"appsecret_proof", "00"}}).text, HasSubstr("Invalid appsecret_proof"));
  EXPECT_EQ(caller.get("me", {{"appsecret_proof", hmac_sha256_hex("secret", guarded.token())}}).error(), "none");
}

TEST_F(Strictness, RefusesBadInsightsParameters) {
  const std::vector<TextMap> requests{
      {{"fields", "spend,spent"}},
      {{"fields", "spend,age"}},
      {{"level", "AD"}},
      {{"time_range", "2026-03-01"}},
      {{"time_range", time_range("2026-03-02", "2026-03-01")}},
      {{"time_range", time_range("2026-02-30", "2026-03-01")}},
      {{"time_ranges", time_range("2026-03-01", "2026-03-02")}},
      {{"date_preset", "lifetime"}},
      {{"time_increment", "weekly"}},
      {{"time_increment", "91"}},
      {{"breakdowns", "dma"}},
      {{"breakdowns", "age,country"}},
      {{"breakdowns", "platform_position"}},
      {{"breakdowns", "image_asset,title_asset"}},
      {{"breakdowns", "publisher_platform"}, {"action_breakdowns", "action_type,action_device"}},
      {{"breakdowns", "hourly_stats_aggregated_by_advertiser_time_zone"}, {"fields", "reach"}},
      {{"breakdowns", "frequency_value"}, {"fields", "reach,spend"}},
      {{"breakdowns", "image_asset"}, {"fields", "ctr"}},
      {{"breakdowns", "region"}, {"fields", "video_p25_watched_actions"}},
      {{"action_attribution_windows", R"(["2d_click"])"}},
      {{"filtering", filtering("campaign_name", "CONTAIN", "x")}},
      {{"filtering", filtering("campaign.name", "CONTAINS", "x")}},
      {{"filtering", filtering("campaign.id", "IN", "1")}},
      {{"filtering", filtering("campaign.effective_status", "IN", {"ADSET_PAUSED"})}},
      {{"filtering", filtering("spend", "GREATER_THAN", "much")}},
      {{"sort", "ad_name_descending"}},
      {{"limit", "many"}},
      {{"after", "made-up"}},
  };
  for (const auto& params : requests) {
    const auto answer = client.get(kShopInsights, params);
    EXPECT_EQ(answer.status, 400) << json(params);
    EXPECT_EQ(answer.error(), "100") << json(params);
  }
}

TEST_F(Strictness, CountsThirtySevenMonthsInTheAccountsZone) {
  clock.set(testing::instant("2026-03-16T18:00:00Z"));
  const TextMap oldest{{"time_range", time_range("2023-02-16", "2023-02-20")}};
  EXPECT_EQ(client.get(kShopInsights, oldest).error(), "none");
  EXPECT_EQ(client.get("act_7306518492/insights", oldest).error(), "3018");
}

TEST_F(Strictness, LimitsTheHistoryOfBreakdowns) {
  const auto ask = [&](const char* since, const char* breakdown, const char* fields) {
    return TextMap{{"time_range", time_range(since, since)}, {"breakdowns", breakdown}, {"fields", fields}};
  };
  EXPECT_TRUE(client.rows(kShopInsights, ask("2025-02-16", "age", "spend,reach")).at(0).contains("reach"));
  EXPECT_FALSE(client.rows(kShopInsights, ask("2025-02-15", "age", "spend,reach")).at(0).contains("reach"));
  EXPECT_EQ(client.get(kShopInsights, ask("2025-02-15", "age", "unique_actions")).error(), "100");
  EXPECT_EQ(client.get(kShopInsights, ask("2025-09-16", "frequency_value", "reach")).error(), "none");
  EXPECT_EQ(client.get(kShopInsights, ask("2025-09-15", "frequency_value", "reach")).error(), "100");

  for (int jobs = 1; jobs <= 11; ++jobs) {
    const std::string id = client.post(kShopInsights, ask("2025-02-15", "age", "reach")).body()["report_run_id"];
    EXPECT_EQ(client.rows(id + "/insights").at(0).contains("reach"), jobs <= 10);
  }
}

TEST_F(Strictness, PagesByTwentyFiveAndKeepsACursorOnTheLastPage) {
  TextMap params{{"time_increment", "1"}, {"access_token", sandbox.token()}};
  const auto first = client.get(kShopInsights, params).body();
  EXPECT_EQ(first["data"].size(), 25);
  EXPECT_THAT(first["paging"]["next"].get<std::string>(), HasSubstr("access_token=" + sandbox.token()));

  params["after"] = first["paging"]["cursors"]["after"];
  const auto last = client.get(kShopInsights, params).body();
  EXPECT_EQ(last["data"].size(), 5);
  EXPECT_TRUE(last["paging"]["cursors"].contains("after"));
  EXPECT_FALSE(last["paging"].contains("next"));
}

TEST_F(Strictness, LeavesOutIdentityFinerThanTheLevel) {
  const auto row =
      client.rows(kShopInsights, {{"level", "campaign"}, {"fields", "campaign_id,adset_id,ad_name"}}).at(0);
  EXPECT_TRUE(row.contains("campaign_id"));
  EXPECT_FALSE(row.contains("adset_id"));
  EXPECT_FALSE(row.contains("ad_name"));
}

TEST_F(Strictness, ListsArchivedEntitiesOnlyOnRequestAndDeletedOnesNever) {
  const auto campaigns = "act_" + kShop + "/campaigns";
  EXPECT_EQ(client.rows(campaigns, {{"limit", "2"}}).size(), 6);
  EXPECT_EQ(client.rows(campaigns, {{"effective_status", R"(["ACTIVE","PAUSED","ARCHIVED"])"}}).size(), 7);
  EXPECT_EQ(client.get(campaigns, {{"effective_status", R"(["ACTIVE","DELETED"])"}}).error(), "100/1815001");
}

TEST_F(Strictness, ChecksEntityFieldsAtEveryDepth) {
  const auto ads = "act_" + kShop + "/ads";
  EXPECT_EQ(client.get(ads, {{"fields", "name,spend"}}).error(), "100");
  EXPECT_EQ(client.get(ads, {{"fields", "creative{headline}"}}).error(), "100");
  EXPECT_EQ(client.get("me/adaccounts", {{"fields", "name,business"}}).error(), "100");

  const auto first_ad = [&] { return client.rows(ads, {{"fields", "created_time,creative{thumbnail_url}"}}).at(0); };
  EXPECT_EQ(first_ad()["created_time"], "2021-03-15T10:30:00-0400");
  EXPECT_EQ(first_ad()["creative"]["id"], first_ad()["creative"]["id"]);
  EXPECT_NE(first_ad()["creative"]["thumbnail_url"], first_ad()["creative"]["thumbnail_url"]);
}

}  // namespace
}  // namespace millrace::sandbox
