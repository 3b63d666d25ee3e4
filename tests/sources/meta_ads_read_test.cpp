#include "meta_ads_test.h"

namespace millrace::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

auto says(const std::string& words) {
  return ::testing::Field(&Diagnostic::message, HasSubstr(words));
}

TEST_F(MetaAdsTest, ARoutineSyncIsTheListingAndItsPages) {
  const auto accounts = source->list_accounts({});
  ASSERT_THAT(accounts, SizeIs(1));
  EXPECT_THAT(accounts.front(), ::testing::FieldsAre("1001", Not(IsEmpty()), "USD", "UTC", "active"));
  std::int64_t cents = 0;
  for (const auto& row : server.truth(account.id, days)) cents += row.figures.spend_cents;
  EXPECT_EQ(parse_decimal(read_table().total("spend")), parse_decimal(std::to_string(cents), -2));
  EXPECT_EQ(calls_to(meta::Endpoint::insights), 3);
  EXPECT_EQ(server.calls(), 4);
}

TEST_F(MetaAdsTest, APastedTokenIsTrimmedAndStaysOutOfTheAddress) {
  reconnect({{"access_token", {" " + server.token() + "\n"}}});
  EXPECT_THAT(source->list_accounts({}), SizeIs(1));
  EXPECT_EQ(server.requests().front().param("access_token"), "");
}

TEST_F(MetaAdsTest, RowsThatLookAlikeAreAllKept) {
  use_new_account("2");
  for (int id = 1000; id < 2001; ++id) add_ad(std::to_string(id), "Twin");
  table.dimensions = {"date", "campaign_name"};
  table.metrics = {"spend"};
  const auto sink = read_table();
  EXPECT_THAT(sink.rows, AllOf(SizeIs(1001), Each(sink.rows.front())));
}

TEST_F(MetaAdsTest, EqualFiguresInTwoCountriesAreTwoRows) {
  use_new_account("2");
  add_ad("21", "Sale");
  for (const char* country : {"FR", "ES"}) {
    server.set_figures("2", "21", days.first, {.spend_cents = 500, .impressions = 9}, country);
  }
  table.dimensions.emplace_back("country");
  EXPECT_THAT(read_table().column("country"), UnorderedElementsAre("FR", "ES"));
  EXPECT_EQ(read_table().total("spend"), "10");
}

TEST_F(MetaAdsTest, SpendOfArchivedAndDeletedObjectsIsIncludedAtEveryLevel) {
  use_new_account("2");
  add_ad("21", "Live");
  add_ad("22", "Old", "ARCHIVED");
  add_ad("23", "Gone", "DELETED");
  for (const char* level : {"account_id", "campaign_id", "adset_id", "ad_id"}) {
    table.dimensions = {"date", level};
    EXPECT_EQ(read_table().total("spend"), "15") << level;
  }
  table = {.report = "campaigns", .dimensions = {"name"}};
  EXPECT_THAT(read_table().column("name"), UnorderedElementsAre("Live", "Old"));
}

TEST_F(MetaAdsTest, MetaAppliesStatusFiltersAndThoseFinerThanTheRows) {
  use_new_account("2");
  add_ad("21", R"(Say "hi" \ & ü)");
  add_ad("22", "Paused", "PAUSED");
  add_ad("23", "Gone", "DELETED");
  table.dimensions = {"date"};
  const auto spend_where = [&](const Condition& condition) {
    table.filters = {{.any = {condition}}};
    return read_table().total("spend");
  };
  EXPECT_EQ(spend_where({"campaign_effective_status", FilterOp::equals, {"ACTIVE"}}), "5");
  EXPECT_EQ(spend_where({"campaign_effective_status", FilterOp::not_equals, {"PAUSED"}}), "10");
  EXPECT_EQ(spend_where({"campaign_name", FilterOp::contains, {R"("HI" \ &)"}}), "5");
  EXPECT_EQ(spend_where({"campaign_name", FilterOp::equals, {"Gone"}}), "5");
  EXPECT_EQ(spend_where({"ad_name", FilterOp::not_contains, {"paused"}}), "10");
  EXPECT_EQ(spend_where({"ad_id", FilterOp::in, {"21", "23"}}), "10");
  table.dimensions = {"date", "ad_id"};
  EXPECT_EQ(spend_where({"ad_effective_status", FilterOp::contains, {"paused"}}), "5");
  EXPECT_EQ(spend_where({"campaign_id", FilterOp::not_in, {"210"}}), "10");
}

TEST_F(MetaAdsTest, BudgetsComeInMajorUnitsBesideTheirCurrency) {
  table = {.report = "campaigns", .dimensions = {"account_currency"}, .metrics = {"daily_budget", "lifetime_budget"}};
  int id = 0;
  for (const auto& [currency, amount] : {std::pair{"USD", "25.5"}, {"JPY", "2550"}, {"HUF", "2550"}, {"KWD", "25.5"}}) {
    use_new_account(std::to_string(++id), currency);
    server.add_campaign(account.id, {.id = account.id + "00", .daily_budget = 2550});
    EXPECT_THAT(read_table().rows, ElementsAre(Row{currency, amount, "NULL"}));
  }
  account.currency.clear();
  EXPECT_THAT(table_failure(), is_failure(ErrorKind::bad_data, "no currency"));
}

TEST_F(MetaAdsTest, ActionsAreExactAndWhatIsAbsentIsZeroOnlyIfItCanBeSummed) {
  table.dimensions = {"date"};
  table.metrics = {
      "actions.purchase", "action_values.purchase", "actions.lead", "outbound_clicks", "clicks", "reach", "ctr"};
  table.options = {{"attribution_windows", {"7d_click"}}};
  reply_with(R"({"data":[{"date_start":"2026-02-01",
    "actions":[{"action_type":"omni_purchase","value":"9"},{"7d_click":"2","value":"2.5","action_type":"purchase"}],
    "action_values":[{"action_type":"purchase","value":"0.10"},{"action_type":"purchase","value":"0.20"}],
    "outbound_clicks":[{"action_type":"outbound_click","value":"7"}]}]})");
  EXPECT_THAT(read_table().rows,
              ElementsAre(Row{"2026-02-01", "2.5", "2", "0.3", "0", "0", "0", "7", "0", "NULL", "NULL"}));
  EXPECT_EQ(server.requests().back().param("action_attribution_windows"), R"(["7d_click"])");
}

TEST_F(MetaAdsTest, WhatMetaWithholdsIsNullRatherThanZero) {
  table.dimensions = {"date", "region"};
  table.metrics = {"actions.purchase", "actions.link_click"};
  reply_with(R"({"data":[{"date_start":"2026-02-01","region":"Texas"}]})");
  EXPECT_THAT(read_table().rows, ElementsAre(Row{"2026-02-01", "Texas", "NULL", "0"}));
}

TEST_F(MetaAdsTest, RatiosAreNeverAddedUp) {
  table.dimensions = {"date"};
  table.metrics = {"purchase_roas"};
  reply_with(R"({"data":[{"date_start":"2026-02-01",
    "purchase_roas":[{"action_type":"a","value":"2"},{"action_type":"b","value":"3"}]}]})");
  const auto sink = read_table();
  EXPECT_THAT(sink.column("purchase_roas"), ElementsAre("NULL"));
  EXPECT_THAT(sink.reports, ElementsAre(says("`purchase_roas`")));
}

TEST_F(MetaAdsTest, PagingPassesEmptyPagesAndNeverFollowsNext) {
  const sandbox::MetaSandbox elsewhere({.shape = sandbox::MetaShape::empty}, clock);
  const auto expected = read_table().rows;
  const auto empty = server.add_fault(meta::EmptyPage{}, {.skip = 1, .times = 3});
  const auto foreign = server.add_fault(meta::ForeignNextLink{elsewhere.url()});
  EXPECT_EQ(read_table().rows, expected);
  EXPECT_EQ(server.times_applied(empty), 3);
  EXPECT_EQ(server.times_applied(foreign), 3);
  EXPECT_EQ(elsewhere.calls(), 0);
}

TEST_F(MetaAdsTest, MalformedPagesFail) {
  for (const char* body : {R"({"data":[],"paging":{"next":"x"}})", R"({"data":[3]})", R"({"data":[null]})"}) {
    reply_with(body);
    EXPECT_THAT(table_failure(), is_failure(ErrorKind::bad_data)) << body;
  }
  for (const char* body : {"", "[]", R"({"data":null})", R"({"data":{}})", R"({"data":[],"error":"no"})",
                           R"({"data":[],"paging":"more"})"}) {
    reply_with(body);
    EXPECT_THAT(read_table().rows, SizeIs(45 * 28)) << body;
  }
}

TEST_F(MetaAdsTest, EntityPagesShrinkAndARepeatedObjectLoadsOnce) {
  table = {.report = "ads", .dimensions = {"name", "creative.id"}};
  const auto expected = read_table().rows;
  server.add_fault(meta::EntityPageLimit{.limit = 20});
  server.add_fault(meta::RepeatedObject{});
  EXPECT_THAT(read_table().rows, AllOf(SizeIs(45), expected));
}

TEST_F(MetaAdsTest, AnEmptyAnswerWarnsOnlyForAnOptInBreakdown) {
  server.add_fault(meta::EmptyAnswer{});
  EXPECT_THAT(read_table().reports, IsEmpty());
  table.dimensions = {"date", "publisher_platform", "impression_device"};
  EXPECT_THAT(read_table().reports, ElementsAre(says("`impression_device`")));
}

TEST_F(MetaAdsTest, TheVersionWarningIsReported) {
  server.add_fault(meta::VersionWarning{});
  EXPECT_THAT(read_table().reports, Contains(says("API version")));
}

TEST_F(MetaAdsTest, ARetiredFieldFailsAtOnceByName) {
  server.add_fault(meta::RetiredField{"reach"});
  EXPECT_THAT(table_failure(), is_failure(ErrorKind::definition, "`reach`"));
  EXPECT_EQ(server.calls(), 1);
  table.metrics = {"spend"};
  EXPECT_EQ(table_failure(), "no error");
}

TEST_F(MetaAdsTest, ErrorsAreToldApartByCodeWhateverTheStatus) {
  const std::vector<std::pair<meta::GraphError, std::string>> cases{
      {{.status = 403, .code = 4}, "no error"},
      {{.status = 200, .code = 17}, "no error"},
      {{.status = 400, .code = 80000}, "no error"},
      {{.status = 400, .code = 1, .subcode = 99}, "no error"},
      {{.status = 400, .code = 999, .is_transient = true}, "no error"},
      {{.status = 403, .code = 200}, "permission"},
      {{.status = 400, .code = 100, .subcode = 33}, "permission"},
      {{.status = 200, .code = 190, .subcode = 460}, "auth: the access token ended with a change of password"},
      {{.status = 400, .code = 100, .message = "Invalid appsecret_proof provided"}, "auth"},
      {{.status = 500, .code = 2, .subcode = 1504041}, "definition"},
      {{.status = 400, .code = 2635}, "definition: Meta has ended this API version"},
      {{.status = 400, .code = 3018}, "definition: Meta no longer serves"},
      {{.status = 400, .code = 999}, "definition"},
  };
  for (const auto& [error, expected] : cases) {
    const auto fault = server.add_fault(error, {.times = 1});
    EXPECT_THAT(table_failure(), ::testing::StartsWith(expected)) << error.code;
    EXPECT_EQ(server.times_applied(fault), 1);
  }
}

TEST_F(MetaAdsTest, AnAppWideBlockStopsEveryAccount) {
  server.add_fault(meta::Throttle{.duration = 10min, .whole_app = true});
  bool other_blocked = false;
  on_announce = [&](const std::string&) { other_blocked = source->is_blocked("2"); };
  EXPECT_EQ(table_failure(), "no error");
  EXPECT_TRUE(other_blocked);
  EXPECT_EQ(server.calls_while_blocked(), 0);
}

TEST_F(MetaAdsTest, EachUsageHeaderSlowsTheNextRequest) {
  const auto pause_after = [&](const std::string& name, const std::string& value) {
    reply_with(R"({"data":[]})", {{name, value}});
    read_table();
    const Instant before = clock.now();
    read_table();
    return clock.now() - before;
  };
  EXPECT_EQ(pause_after("x-app-usage", R"({"call_count":3,"total_time":100})"), 10s);
  EXPECT_EQ(pause_after("x-fb-ads-insights-throttle", R"({"app_id_util_pct":100,"acc_id_util_pct":0.5})"), 10s);
  EXPECT_EQ(pause_after("x-business-use-case-usage", R"({"1001":[{"total_cputime":100}]})"), 10s);
  EXPECT_EQ(pause_after("x-ad-account-usage", R"({"acc_id_util_pct":100,"reset_time_duration":300})"), 300s);
  EXPECT_EQ(pause_after("x-ad-account-usage", R"({"acc_id_util_pct":9,"reset_time_duration":300})"), 0s);
  EXPECT_EQ(pause_after("x-business-use-case-usage", "{broken"), 0s);
}

}  // namespace
}  // namespace millrace::testing
