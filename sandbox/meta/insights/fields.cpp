#include "sandbox/meta/insights/fields.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace millrace::sandbox::meta {
namespace {

using enum Formula;
using enum Measure;
using Actions = std::vector<Action>;

// Accepted, with nothing to report: the sandbox's shops use none of these products.
constexpr std::string_view kSilentFields =
    "ad_click_actions ad_impression_actions adset_end adset_start age_targeting auction_bid auction_competitiveness "
    "auction_max_competitor_bid average_purchases_conversion_value canvas_avg_view_percent canvas_avg_view_time "
    "catalog_segment_actions catalog_segment_value catalog_segment_value_mobile_purchase_roas "
    "catalog_segment_value_omni_purchase_roas catalog_segment_value_website_purchase_roas conversion_lead_rate "
    "conversion_leads converted_product_quantity converted_product_value cost_per_6_sec_video_view cost_per_ad_click "
    "cost_per_conversion_lead cost_per_dda_countby_convs cost_per_objective_result "
    "cost_per_one_thousand_ad_impression creative_media_type dda_countby_convs dda_results "
    "estimated_ad_recall_rate_lower_bound estimated_ad_recall_rate_upper_bound estimated_ad_recallers_lower_bound "
    "estimated_ad_recallers_upper_bound gender_targeting instagram_profile_visits "
    "instagram_upcoming_event_reminders_set instant_experience_clicks_to_open instant_experience_clicks_to_start "
    "instant_experience_outbound_clicks interactive_component_tap labels landing_page_view_actions_per_link_click "
    "landing_page_view_per_link_click landing_page_view_per_purchase_rate location marketing_messages_delivered "
    "marketing_messages_delivery_rate marketing_messages_link_btn_click marketing_messages_read "
    "marketing_messages_sent marketing_messages_spend mobile_app_purchase_roas objective_result_rate "
    "objective_results place_page_name product_views purchase_per_landing_page_view purchases_per_link_click "
    "qualifying_question_qualify_answer_rate result_rate shop_clicks shops_assisted_purchases social_spend "
    "video_6_sec_watched_actions video_play_curve_actions video_play_retention_0_to_15s_actions "
    "video_play_retention_20_to_60s_actions video_play_retention_graph_actions video_view_per_impression wish_bid";

Attribute of_account(std::string_view name, std::string Account::* member) {
  return {name, Level::account, [=](const Account& account, const Lineage&) { return account.*member; }};
}

Attribute of_object(std::string_view name, Level level, std::string Object::* member) {
  return {name, level, [=](const Account&, const Lineage& lineage) { return lineage.at(level).*member; }};
}

Attribute constant(std::string_view name, Level level, const char* text) {
  return {name, level, [=](const Account&, const Lineage&) { return text; }};
}

Attribute ranking(std::string_view name) {
  return {name, Level::ad, [=](const Account&, const Lineage& lineage) {
            constexpr std::array kRanks{"ABOVE_AVERAGE", "AVERAGE", "BELOW_AVERAGE_35", "UNKNOWN"};
            return kRanks.at(Dice().of(name).of(lineage.ad.id).next() % kRanks.size());
          }};
}

const std::vector<Attribute>& attributes() {
  static const std::vector<Attribute> all{
      of_account("account_id", &Account::id),
      of_account("account_name", &Account::name),
      of_account("account_currency", &Account::currency),
      of_object("campaign_id", Level::campaign, &Object::id),
      of_object("campaign_name", Level::campaign, &Object::name),
      of_object("objective", Level::campaign, &Object::objective),
      of_object("adset_id", Level::adset, &Object::id),
      of_object("adset_name", Level::adset, &Object::name),
      of_object("ad_id", Level::ad, &Object::id),
      of_object("ad_name", Level::ad, &Object::name),
      constant("buying_type", Level::campaign, "AUCTION"),
      constant("attribution_setting", Level::campaign, "1d_view_7d_click"),
      constant("created_time", Level::account, "2021-03-15"),
      constant("updated_time", Level::account, "2021-04-01"),
      {"optimization_goal", Level::adset,
       [](const Account&, const Lineage& lineage) { return std::string(lineage.optimization_goal()); }},
      ranking("quality_ranking"),
      ranking("engagement_rate_ranking"),
      ranking("conversion_rate_ranking"),
  };
  return all;
}

// The steps of a sale, as counts or as values.
Actions funnel(Measure sales) {
  return {{"purchase", sales, 1, true},
          {"omni_purchase", sales, 1, true},
          {"offsite_conversion.fb_pixel_purchase", sales, 1, true},
          {"initiate_checkout", sales, 2},
          {"omni_initiated_checkout", sales, 2},
          {"offsite_conversion.fb_pixel_initiate_checkout", sales, 2},
          {"add_payment_info", sales, 1},
          {"add_to_cart", sales, 5},
          {"omni_add_to_cart", sales, 5},
          {"offsite_conversion.fb_pixel_add_to_cart", sales, 5},
          {"view_content", sales, 14},
          {"omni_view_content", sales, 14}};
}

Actions all_actions() {
  Actions actions{{"link_click", link_clicks, 1, true},
                  {"post_engagement", engagements, 1, true},
                  {"page_engagement", engagements},
                  {"landing_page_view", landing_views},
                  {"post_reaction", reactions},
                  {"comment", comments},
                  {"post", shares},
                  {"onsite_conversion.post_save", saves},
                  {"onsite_conversion.messaging_conversation_started_7d", conversations},
                  {"video_view", video_3s},
                  {"lead", leads, 1, true},
                  {"offsite_conversion.fb_pixel_lead", leads},
                  {"complete_registration", leads},
                  {"offsite_conversion.custom.880000000000001", leads}};
  actions.append_range(funnel(purchases));
  return actions;
}

Metric list(std::string_view name, Formula formula, Actions actions, Layout layout = Layout::action_list) {
  return {.name = name, .formula = formula, .actions = std::move(actions), .layout = layout};
}

Metric single(std::string_view name, Formula formula, std::string_view type, Measure measure) {
  return list(name, formula, {{type, measure, 1, true}});
}

Metric video(std::string_view name, Measure measure, Formula formula = count) {
  return single(name, formula, "video_view", measure);
}

std::vector<Metric> make_metrics() {
  const Actions subscriptions{{"subscribe_total", leads}, {"subscribe_website", leads}};
  const Actions results{{"actions:offsite_conversion.fb_pixel_purchase", purchases, 1, true}};
  std::vector<Metric> all{
      {"spend", money, spend},
      {"impressions", count, impressions},
      {"reach", count, impressions},
      {"frequency", per_person, impressions},
      {"full_view_impressions", count, video_p100},
      {"full_view_reach", count, video_p100},
      {"cpm", cost_per_thousand, impressions},
      {"cpp", cost_per_thousand, impressions},
      {"clicks", count, clicks},
      {"ctr", percent_of_audience, clicks},
      {"cpc", cost_per, clicks},
      {"unique_clicks", count, clicks},
      {"unique_ctr", percent_of_audience, clicks},
      {"cost_per_unique_click", cost_per, clicks},
      {"inline_link_clicks", count, link_clicks},
      {"inline_link_click_ctr", percent_of_audience, link_clicks},
      {"cost_per_inline_link_click", cost_per, link_clicks},
      {"unique_inline_link_clicks", count, link_clicks},
      {"unique_inline_link_click_ctr", percent_of_audience, link_clicks},
      {"unique_link_clicks_ctr", percent_of_audience, link_clicks},
      {"cost_per_unique_inline_link_click", cost_per, link_clicks},
      {"inline_post_engagement", count, engagements},
      {"cost_per_inline_post_engagement", cost_per, engagements},
      {"estimated_ad_recallers", count, recallers},
      {"estimated_ad_recall_rate", percent_of_audience, recallers},
      {"cost_per_estimated_ad_recallers", cost_per, recallers},
      list("actions", count, all_actions()),
      list("unique_actions", count, all_actions()),
      list("cost_per_action_type", cost_per, all_actions()),
      list("cost_per_unique_action_type", cost_per, all_actions()),
      list("action_values", money, funnel(purchase_value)),
      list("conversions", count, subscriptions),
      list("unique_conversions", count, subscriptions),
      list("cost_per_conversion", cost_per, subscriptions),
      list("cost_per_unique_conversion", cost_per, subscriptions),
      list("conversion_values", money, {{"subscribe_total", leads, 900}, {"subscribe_website", leads, 900}}),
      list("results", count, results, Layout::result_list),
      list("cost_per_result", cost_per, results, Layout::result_list),
      single("outbound_clicks", count, "outbound_click", outbound_clicks),
      single("outbound_clicks_ctr", percent_of_audience, "outbound_click", outbound_clicks),
      single("cost_per_outbound_click", cost_per, "outbound_click", outbound_clicks),
      single("unique_outbound_clicks", count, "outbound_click", outbound_clicks),
      single("unique_outbound_clicks_ctr", percent_of_audience, "outbound_click", outbound_clicks),
      single("cost_per_unique_outbound_click", cost_per, "outbound_click", outbound_clicks),
      single("website_ctr", percent_of_audience, "link_click", link_clicks),
      single("purchase_roas", per_spend, "omni_purchase", purchase_value),
      single("website_purchase_roas", per_spend, "offsite_conversion.fb_pixel_purchase", purchase_value),
      video("video_play_actions", video_plays),
      video("video_continuous_2_sec_watched_actions", video_2s),
      video("unique_video_continuous_2_sec_watched_actions", video_2s),
      video("video_15_sec_watched_actions", video_15s),
      video("unique_video_view_15_sec", video_15s),
      video("video_thruplay_watched_actions", video_15s),
      video("video_30_sec_watched_actions", video_30s),
      video("video_p25_watched_actions", video_p25),
      video("video_p50_watched_actions", video_p50),
      video("video_p75_watched_actions", video_p75),
      video("video_p95_watched_actions", video_p95),
      video("video_p100_watched_actions", video_p100),
      video("video_time_watched_actions", video_seconds),
      video("video_avg_time_watched_actions", video_seconds, per_play),
      video("cost_per_2_sec_continuous_video_view", video_2s, cost_per),
      video("cost_per_15_sec_video_view", video_15s, cost_per),
      video("cost_per_thruplay", video_15s, cost_per),
  };
  static const auto silent = split(kSilentFields, ' ');
  for (const auto& name : silent) all.push_back(list(name, count, {}));
  for (auto& metric : all) {
    metric.unique = metric.name.contains("unique_") || metric.is_reach() || metric.name == "full_view_reach";
  }
  return all;
}

const std::vector<Metric>& metrics() {
  static const auto all = make_metrics();
  return all;
}

template <typename Entry>
const Entry* find_named(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

}  // namespace

std::optional<std::int64_t> Metric::ratio(std::int64_t amount, const Tally& tally) const {
  const auto divide = [](std::int64_t top, std::int64_t bottom, double factor) -> std::optional<std::int64_t> {
    if (top == 0 || bottom == 0) return std::nullopt;
    return std::llround(static_cast<double>(top) / static_cast<double>(bottom) * factor * 1e6);
  };
  const auto events = counted(amount, tally);
  switch (formula) {
    case count: return divide(events, 1, 1);
    case money: return divide(events, 100, 1);
    case cost_per: return divide(tally.amount(spend), events, 0.01);
    case cost_per_thousand: return divide(tally.amount(spend), events, 10);
    case percent_of_audience: return divide(events, counted(tally.amount(impressions), tally), 100);
    case per_spend: return divide(events, tally.amount(spend), 1);
    case per_person: return divide(amount, events, 1);
    case per_play:
      return divide(events, tally.amount(video_plays), 1).transform([](std::int64_t millionths) {
        return millionths - (millionths % 1000000);  // Meta gives whole seconds.
      });
  }
  return std::nullopt;
}

double Metric::number(const Tally& tally) const {
  return static_cast<double>(ratio(tally.amount(measure), tally).value_or(0)) / 1e6;
}

const Attribute* find_attribute(std::string_view name) {
  return find_named(attributes(), name);
}

const Metric* find_metric(std::string_view name) {
  return find_named(metrics(), name);
}

Names insights_field_names() {
  Names names{"date_start", "date_stop"};
  for (const auto& attribute : attributes()) names.emplace_back(attribute.name);
  for (const auto& metric : metrics()) names.emplace_back(metric.name);
  return names;
}

}  // namespace millrace::sandbox::meta
