#include <gmock/gmock.h>

#include <algorithm>
#include <ranges>

#include "base/format.h"
#include "sources/meta_ads/platform.h"

namespace millrace::meta_ads {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using Names = std::vector<std::string>;

struct Resolved {
  Query query;
  Names problems;  // "severity subject: message; fix"
};

Resolved resolve(const Names& dimensions, const Names& metrics, const std::vector<Filter>& filters = {},
                 const Names& windows = {}) {
  const bool dated = std::ranges::contains(dimensions, kDateField);
  std::vector<TableProblem> problems;
  Resolved resolved{.query = platform().resolve({.report = "insights",
                                                 .dimensions = dimensions,
                                                 .metrics = metrics,
                                                 .aggregation = dated ? Aggregation::daily : Aggregation::total,
                                                 .filters = filters,
                                                 .options = {{"attribution_windows", windows}}},
                                                problems)};
  for (const auto& [said, subject] : problems) {
    resolved.problems.push_back(formatted("{} {}: {}; {}", name_of(said.severity), subject, said.message, said.fix));
  }
  return resolved;
}

auto only_problem(const std::string& start, const std::string& words = {}) {
  return ElementsAre(AllOf(StartsWith(start), HasSubstr(words)));
}

Names ids_of(const std::vector<Field>& fields) {
  return fields | std::views::transform(&Field::id) | std::ranges::to<std::vector>();
}

Filter where(const std::string& field, FilterOp op, const Names& values) {
  return {.any = {{.field = field, .op = op, .values = values}}};
}

TEST(MetaAdsCatalogue, HasItsFieldsAndDefaultGroup) {
  EXPECT_GE(platform().info().fields.size(), 150);
  Names defaults;
  for (const Preset& preset : platform().info().presets) {
    if (preset.in_default_group) defaults.push_back(preset.name);
  }
  EXPECT_THAT(defaults,
              ElementsAre("account_daily", "campaign_daily", "adset_daily", "ad_daily", "campaigns", "adsets", "ads"));
}

TEST(MetaAdsCatalogue, FamiliesAreOpenAndNothingElseIs) {
  const Field custom = platform().find_field("insights", "action_values.offsite_conversion.custom.77.1d_view").value();
  EXPECT_EQ(custom.type, FieldType::numeric);
  EXPECT_TRUE(custom.summable);
  EXPECT_FALSE(platform().find_field("insights", "cost_per_action_type.new_thing").value().summable);
  for (const char* id :
       {"", ".", "actions", "actions.", "actions.a\nb", "actions.7d_click", "spend.7d_click", "spend.x"}) {
    EXPECT_FALSE(platform().find_field("insights", id)) << id;
  }
  EXPECT_FALSE(platform().find_field("campaigns", "actions.purchase"));
}

TEST(MetaAdsCatalogue, AnAccountHasOneSpelling) {
  for (const char* text : {"123", "act_123", " ACT_123 "}) EXPECT_EQ(platform().canonical_account_id(text), "123");
  for (const char* text : {"", "act_", "12/3", "act_act_1", "-1"}) EXPECT_FALSE(platform().canonical_account_id(text));
}

TEST(MetaAdsResolve, ChunksShrinkWithTheGrain) {
  const auto chunk = [](const Names& dimensions) {
    const ChunkSize size = resolve(dimensions, {"spend"}).query.chunk_size;
    return std::pair(size.months, size.accounts);
  };
  EXPECT_EQ(chunk({"campaign_name"}), std::pair(12, 25));
  EXPECT_EQ(chunk({"ad_name", "campaign_id"}), std::pair(1, 5));
  EXPECT_EQ(chunk({"campaign_id", "age"}), std::pair(3, 25));
  EXPECT_EQ(chunk({"ad_id", "region"}), std::pair(1, 2));
}

TEST(MetaAdsResolve, RetentionIsThatOfTheShortestLivedField) {
  EXPECT_EQ(resolve({"date"}, {"reach"}).query.retention_months, 37);
  EXPECT_EQ(resolve({"age"}, {"spend"}).query.retention_months, 37);
  EXPECT_EQ(resolve({"age"}, {"unique_actions.lead"}).query.retention_months, 13);
  EXPECT_EQ(resolve({"age"}, {"spend"}, {where("reach", FilterOp::gt, {"1"})}).query.retention_months, 13);
  EXPECT_EQ(resolve({"hourly_stats_aggregated_by_advertiser_time_zone"}, {"spend"}).query.retention_months, 13);
  EXPECT_EQ(resolve({"frequency_value"}, {"reach"}).query.retention_months, 6);
}

TEST(MetaAdsResolve, KnowsWhichBreakdownsAndMetricsGoTogether) {
  EXPECT_THAT(resolve({"ad_id", "age", "body_asset", "body_asset.id", "gender"}, {"spend"}).problems, IsEmpty());
  EXPECT_THAT(resolve({"impression_device", "platform_position", "publisher_platform"}, {"ctr"}).problems, IsEmpty());
  EXPECT_THAT(resolve({"age", "country"}, {"spend"}).problems, only_problem("error country", "`age`"));
  EXPECT_THAT(resolve({"platform_position"}, {"spend"}).problems, only_problem("error", "add `publisher_platform`"));
  EXPECT_THAT(resolve({"image_asset"}, {"spend"}).problems, only_problem("error image_asset"));
  EXPECT_THAT(resolve({"title_asset"}, {"ctr"}).problems, only_problem("error ctr"));
  EXPECT_THAT(resolve({"frequency_value"}, {"reach", "spend"}).problems, only_problem("error spend"));
  EXPECT_THAT(resolve({"hourly_stats_aggregated_by_audience_time_zone"}, {"reach"}).problems,
              only_problem("error reach"));
  EXPECT_THAT(resolve({"region"}, {"video_play_actions", "video_p25_watched_actions"}).problems,
              only_problem("error video_p25"));
  EXPECT_THAT(resolve({"region"}, {"actions.link_click", "actions.lead"}).problems, only_problem("note actions.lead"));
}

TEST(MetaAdsResolve, EachWindowAddsAFieldOnce) {
  const auto [query, problems] = resolve({"date"}, {"actions.lead", "spend", "purchase_roas", "actions.lead.1d_view"},
                                         {}, {"7D_CLICK", "1d_view", "7d_click"});
  EXPECT_THAT(problems, IsEmpty());
  EXPECT_THAT(ids_of(query.fields),
              ElementsAre("date", "actions.lead", "actions.lead.7d_click", "spend", "purchase_roas",
                          "purchase_roas.7d_click", "purchase_roas.1d_view", "actions.lead.1d_view"));
}

TEST(MetaAdsResolve, RefusesWindowsThatMetaWouldAnswerWithNothing) {
  EXPECT_THAT(resolve({}, {"actions.lead"}, {}, {"7d_view"}).problems,
              only_problem("error attribution_windows", "withdrew"));
  EXPECT_THAT(resolve({}, {"actions.lead.28d_view"}).problems, only_problem("error actions.lead.28d_view", "withdrew"));
  EXPECT_THAT(resolve({}, {"actions.lead.7d_clik"}).problems, only_problem("error", "did you mean `7d_click`?"));
}

TEST(MetaAdsResolve, WarnsOfANearMissOfAnActionType) {
  EXPECT_THAT(resolve({}, {"actions.purchases"}, {}, {"1d_view"}).problems, only_problem("warning", "`purchase`?"));
  EXPECT_THAT(resolve({}, {"actions.offsite_conversion.custom.123", "actions.games.plays"}).problems, IsEmpty());
}

TEST(MetaAdsResolve, FiltersAtTheTablesGrainAreLocalAndOnlyIdsArePushedToo) {
  const std::vector filters{where("campaign_name", FilterOp::matches, {"^a"}), where("clicks", FilterOp::gt, {"0"}),
                            where("clicks", FilterOp::lt, {"9"}), where("campaign_id", FilterOp::in, {"1", "2"}),
                            where("ad_id", FilterOp::equals, {"no id"})};
  const auto [query, problems] = resolve({"date", "ad_id"}, {"spend"}, filters);
  EXPECT_THAT(problems, IsEmpty());
  EXPECT_EQ(query.local_filters, filters);
  EXPECT_THAT(query.pushed_filters, ElementsAre(filters[3]));
  EXPECT_THAT(ids_of(query.filter_fields), ElementsAre("campaign_name", "clicks", "campaign_id"));
}

TEST(MetaAdsResolve, AccountIdsInFiltersAreCanonical) {
  EXPECT_THAT(resolve({}, {"spend"}, {where("account_id", FilterOp::not_in, {"act_1", "2"})}).query.local_filters,
              ElementsAre(where("account_id", FilterOp::not_in, {"1", "2"})));
}

TEST(MetaAdsResolve, AFinerFilterThatMetaCannotApplyAsksForItsDimension) {
  Filter either = where("spend", FilterOp::gt, {"1"});
  either.any.push_back({.field = "ad_name", .op = FilterOp::contains, .values = {"a"}});
  for (const Filter& filter :
       {where("ad_name", FilterOp::matches, {"a"}), where("ad_id", FilterOp::contains, {"1"}),
        where("country", FilterOp::equals, {"FR"}), where("date", FilterOp::gt, {"2026-01-01"}), either}) {
    EXPECT_THAT(resolve({"campaign_id"}, {"spend"}, {filter}).problems,
                only_problem("error", formatted("add `{}` to the dimensions", filter.any.back().field)));
  }
}

TEST(MetaAdsResolve, StatusIsForFiltersAndDrawsANoteOnDatedTables) {
  const std::string status = "campaign_effective_status";
  const Filter active = where(status, FilterOp::equals, {"ACTIVE"});
  EXPECT_THAT(resolve({"ad_id"}, {"spend"}, {active}).problems, IsEmpty());
  EXPECT_THAT(resolve({"date"}, {"spend"}, {active}).problems, only_problem("note " + status));
  EXPECT_THAT(resolve({status}, {"spend"}).problems, only_problem("error " + status, "`campaigns`"));
  EXPECT_THAT(resolve({}, {"spend"}, {where(status, FilterOp::equals, {"active"})}).problems,
              only_problem("error", "`ACTIVE`?"));
  EXPECT_THAT(resolve({}, {"spend"}, {active, where(status, FilterOp::equals, {"PAUSED"})}).problems,
              only_problem("error", "no row"));
}

}  // namespace
}  // namespace millrace::meta_ads
