#include "sandbox/meta/entities/nodes.h"

#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/hashing.h"
#include "base/text.h"
#include "sandbox/meta/insights/fields.h"

namespace millrace::sandbox::meta {
namespace {

using nlohmann::json;
using namespace std::chrono_literals;

constexpr std::array kFieldNames{
    "id name",

    "id account_id account_status age amount_spent attribution_spec balance business business_city "
    "business_country_code business_name business_state business_street business_zip capabilities created_time "
    "currency disable_reason end_advertiser end_advertiser_name funding_source is_personal is_prepay_account "
    "min_campaign_group_spend_cap min_daily_budget name owner spend_cap timezone_id timezone_name "
    "timezone_offset_hours_utc user_tasks",

    "id account_id adlabels bid_strategy boosted_object_id budget_rebalance_flag budget_remaining buying_type "
    "can_use_spend_cap configured_status created_time daily_budget effective_status is_adset_budget_sharing_enabled "
    "is_budget_schedule_enabled is_skadnetwork_attribution issues_info last_budget_toggling_time lifetime_budget name "
    "objective pacing_type primary_attribution promoted_object smart_promotion_type source_campaign_id "
    "special_ad_categories special_ad_category special_ad_category_country spend_cap start_time status stop_time "
    "topline_id updated_time",

    "id account_id adlabels adset_schedule attribution_spec bid_amount bid_constraints bid_info bid_strategy "
    "billing_event budget_remaining campaign campaign_id configured_status created_time daily_budget "
    "daily_min_spend_target daily_spend_cap destination_type dsa_beneficiary dsa_payor effective_status end_time "
    "frequency_control_specs instagram_user_id is_dynamic_creative issues_info learning_stage_info lifetime_budget "
    "lifetime_imps lifetime_min_spend_target lifetime_spend_cap name optimization_goal optimization_sub_event "
    "pacing_type promoted_object source_adset_id start_time status targeting updated_time",

    "id account_id ad_active_time ad_review_feedback ad_schedule_end_time ad_schedule_start_time adlabels adset "
    "adset_id bid_amount bid_info bid_type campaign campaign_id configured_status conversion_domain conversion_specs "
    "created_time creative display_sequence effective_status issues_info last_updated_by_app_id name "
    "preview_shareable_link recommendations source_ad_id status targeting tracking_specs updated_time",

    "id account_id actor_id adlabels applink_treatment asset_feed_spec authorization_category body call_to_action "
    "call_to_action_type degrees_of_freedom_spec effective_instagram_media_id effective_object_story_id image_crops "
    "image_hash image_url instagram_permalink_url instagram_user_id link_deep_link_url link_destination_display_url "
    "link_og_id link_url name object_id object_store_url object_story_id object_story_spec object_type object_url "
    "product_set_id source_instagram_media_id status template_url template_url_spec thumbnail_id thumbnail_url title "
    "url_tags video_id",

    "id account_id custom_event_type description is_archived name",
};

constexpr const char* kPageId = "104000000000001";
constexpr const char* kPixelId = "305000000000001";
constexpr const char* kShopUrl = "https://shop.example/new";
constexpr std::chrono::sys_seconds kCreated = Day(2021y / 3 / 15) + 14h + 30min;
constexpr std::chrono::sys_seconds kUpdated = Day(2021y / 4 / 1) + 12h;
constexpr std::chrono::sys_seconds kLifetimeBudgetEnd = Day(2035y / 12 / 31) + 12h;

const std::chrono::time_zone& zone_of(const NodeSource& source) {
  return *find_zone(source.account->info().timezone);
}

// 2026-12-01T09:30:00-0800
std::string local_time(const std::chrono::time_zone& zone, std::chrono::sys_seconds time) {
  return formatted("{:%FT%T%z}", std::chrono::zoned_time(&zone, time));
}

json describe_account(const NodeSource& source) {
  const auto& info = source.account->info();
  const std::chrono::duration<double, std::ratio<3600>> offset = zone_of(source).get_info(source.now).offset;
  return {{"id", "act_" + info.id},
          {"account_id", info.id},
          {"name", info.name},
          {"currency", info.currency},
          {"timezone_name", info.timezone},
          {"timezone_offset_hours_utc", offset.count()},
          {"account_status", info.status},
          {"disable_reason", 0},
          {"business_name", info.name},
          {"business_country_code", source.account->markets().front()},
          {"created_time", local_time(zone_of(source), kCreated)},
          {"balance", "0"},
          {"spend_cap", "0"},
          {"is_prepay_account", false},
          {"user_tasks", {"ANALYZE"}}};
}

json describe_object(const NodeSource& source, Level level) {
  const auto& object = source.lineage.at(level);
  const auto& zone = zone_of(source);
  json node{{"id", object.id},
            {"account_id", source.account->info().id},
            {"name", object.name},
            {"status", object.status},
            {"configured_status", object.status},
            {"effective_status", source.lineage.effective_status(level)},
            {"created_time", local_time(zone, kCreated)},
            {"updated_time", local_time(zone, kUpdated)}};
  if (level != Level::campaign) node["campaign_id"] = source.lineage.campaign.id;
  if (level == Level::ad) return node;

  node["start_time"] = local_time(zone, kCreated + 1h);
  node["budget_remaining"] = std::to_string(object.daily_budget.value_or(object.lifetime_budget.value_or(0)) / 2);
  if (object.daily_budget) node["daily_budget"] = std::to_string(*object.daily_budget);
  if (object.lifetime_budget) node["lifetime_budget"] = std::to_string(*object.lifetime_budget);
  if (source.lineage.campaign.lifetime_budget) {
    node[level == Level::campaign ? "stop_time" : "end_time"] = local_time(zone, kLifetimeBudgetEnd);
  }
  return node;
}

json describe_campaign(const NodeSource& source) {
  auto node = describe_object(source, Level::campaign);
  node.update({{"objective", source.lineage.campaign.objective},
               {"buying_type", "AUCTION"},
               {"bid_strategy", "LOWEST_COST_WITH_BID_CAP"},
               {"pacing_type", {"standard"}},
               {"special_ad_categories", json::array()},
               {"special_ad_category", "NONE"},
               {"smart_promotion_type", "GUIDED_CREATION"},
               {"source_campaign_id", "0"},
               {"budget_rebalance_flag", false},
               {"can_use_spend_cap", true},
               {"is_skadnetwork_attribution", false}});
  return node;
}

json describe_adset(const NodeSource& source) {
  const auto window = [](const char* event, int days) { return json{{"event_type", event}, {"window_days", days}}; };
  auto node = describe_object(source, Level::adset);
  node.update({{"optimization_goal", source.lineage.optimization_goal()},
               {"billing_event", "IMPRESSIONS"},
               {"bid_amount", 1250},
               {"destination_type", "WEBSITE"},
               {"is_dynamic_creative", false},
               {"lifetime_imps", 0},
               {"source_adset_id", "0"},
               {"attribution_spec", {window("CLICK_THROUGH", 7), window("VIEW_THROUGH", 1)}},
               {"promoted_object", {{"pixel_id", kPixelId}, {"custom_event_type", "PURCHASE"}}},
               {"learning_stage_info", {{"status", "SUCCESS"}, {"conversions", 50}}},
               {"targeting",
                {{"age_min", 18}, {"age_max", 65}, {"geo_locations", {{"countries", source.account->markets()}}}}}});
  return node;
}

json describe_ad(const NodeSource& source) {
  auto node = describe_object(source, Level::ad);
  node.update({{"adset_id", source.lineage.adset.id},
               {"bid_type", "ABSOLUTE_OCPM"},
               {"conversion_domain", "shop.example"},
               {"source_ad_id", "0"},
               {"preview_shareable_link", "https://preview.example/" + source.lineage.ad.id},
               {"tracking_specs", json::array({{{"action.type", {"offsite_conversion"}}, {"fb_pixel", {kPixelId}}}})}});
  return node;
}

json describe_creative(const NodeSource& source) {
  const auto& ad = source.lineage.ad;
  const auto signed_url = [&](std::string_view size) {
    return formatted("https://cdn.example/{}_{}.jpg?oh={}&oe=6B2F41C0", ad.id, size, random_uuid());
  };
  const std::string body = "Made for long days outside.\nFree returns for 60 days 🌲";
  const json call_to_action{{"type", "SHOP_NOW"}, {"value", {{"link", kShopUrl}}}};
  json node{{"id", "8" + ad.id},
            {"account_id", source.account->info().id},
            {"actor_id", kPageId},
            {"name", ad.name + " (creative)"},
            {"status", "ACTIVE"},
            {"title", "New this season"},
            {"body", body},
            {"call_to_action_type", "SHOP_NOW"},
            {"url_tags", "utm_source=facebook&utm_campaign={{campaign.name}}"},
            {"object_type", ad.delivery.video ? "VIDEO" : "SHARE"},
            {"effective_object_story_id", formatted("{}_{}", kPageId, ad.id)},
            {"thumbnail_url", signed_url("64")},
            {"object_story_spec", {{"page_id", kPageId}}}};
  if (ad.delivery.video) {
    node["video_id"] = "7" + ad.id;
    node["object_story_spec"]["video_data"] = {
        {"video_id", "7" + ad.id}, {"message", body}, {"call_to_action", call_to_action}};
  } else {
    node["image_url"] = signed_url("1080");
    node["image_hash"] = sha256_hex(ad.id).substr(0, 32);
    node["object_story_spec"]["link_data"] = {
        {"link", kShopUrl}, {"message", body}, {"call_to_action", call_to_action}};
  }
  return node;
}

}  // namespace

const Names& field_names(NodeType type) {
  static const auto names = [] {
    std::vector<Names> lists;
    lists.reserve(kFieldNames.size());
    for (const auto* text : kFieldNames) lists.push_back(split(text, ' '));
    return lists;
  }();
  return names.at(std::to_underlying(type));
}

json describe(NodeType type, const NodeSource& source) {
  switch (type) {
    case NodeType::user: return {{"id", "122000000000001"}, {"name", "Sandbox system user"}};
    case NodeType::account: return describe_account(source);
    case NodeType::campaign: return describe_campaign(source);
    case NodeType::adset: return describe_adset(source);
    case NodeType::ad: return describe_ad(source);
    case NodeType::creative: return describe_creative(source);
    case NodeType::custom_conversion: break;
  }
  return {{"id", kCustomConversionId},
          {"account_id", source.account->info().id},
          {"name", "Newsletter sign-up"},
          {"custom_event_type", "LEAD"},
          {"is_archived", false}};
}

}  // namespace millrace::sandbox::meta
