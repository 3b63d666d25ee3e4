#include "sandbox/meta/world/lifelike.h"

#include "base/format.h"

namespace millrace::sandbox::meta {
namespace {

struct CampaignPlan {
  std::string name;
  std::string status = "ACTIVE";
  std::string objective = "OUTCOME_SALES";
  std::vector<std::string> audiences;
  Delivery delivery;
  bool has_retired_ads = false;
};

CampaignPlan brand(std::string name) {
  return {.name = std::move(name),
          .objective = "OUTCOME_AWARENESS",
          .audiences = {"Broad 18-54"},
          .delivery = {.impressions = 9000, .cpm = 380, .clicks_per_10k = 45, .purchases_per_1k_clicks = 12}};
}

CampaignPlan prospecting(std::string name) {
  return {.name = std::move(name),
          .audiences = {"Lookalike 1% of buyers", "Interests"},
          .delivery = {.impressions = 5200, .cpm = 1050, .clicks_per_10k = 130, .purchases_per_1k_clicks = 30},
          .has_retired_ads = true};
}

CampaignPlan retargeting(std::string name) {
  return {.name = std::move(name),
          .audiences = {"Cart, last 14 days"},
          .delivery = {.impressions = 1900, .cpm = 1750, .clicks_per_10k = 240, .purchases_per_1k_clicks = 85}};
}

CampaignPlan newsletter(std::string name) {
  return {.name = std::move(name),
          .objective = "OUTCOME_LEADS",
          .audiences = {"Page visitors"},
          .delivery = {.impressions = 1500, .purchases_per_1k_clicks = 0, .leads_per_1k_clicks = 220}};
}

CampaignPlan seasonal(std::string name, unsigned first_month, unsigned last_month, std::string status) {
  return {.name = std::move(name),
          .status = std::move(status),
          .audiences = {"All customers"},
          .delivery = {.impressions = 6500, .cpm = 1250, .first_month = first_month, .last_month = last_month}};
}

class Builder {
 public:
  Builder(const Account& info, const MetaOptions& options)
      : account_(info, options), dice_(Dice(options.seed).of(info.name)) {}

  AdAccount with(const std::vector<CampaignPlan>& plans) && {
    for (const auto& plan : plans) add_campaign(plan);
    return std::move(account_);
  }

 private:
  // Like Meta's, too large for a double to hold.
  std::string next_id() { return formatted("1202{}{:010}", account_.info().id.substr(0, 4), ++objects_); }

  void add_campaign(const CampaignPlan& plan) {
    Object campaign{.id = next_id(), .name = plan.name, .status = plan.status, .objective = plan.objective};
    const bool is_seasonal = plan.delivery.last_month - plan.delivery.first_month < 11;
    (is_seasonal ? campaign.lifetime_budget : campaign.daily_budget) =
        dice_.between(8, 30) * (is_seasonal ? 60000 : 1000);
    const auto parent = account_.add(Level::campaign, campaign);
    for (const auto& audience : plan.audiences) {
      const auto adset = account_.add(Level::adset, {.id = next_id(), .name = audience, .parent = parent});
      add_ad(adset, "Video: behind the scenes", "ACTIVE", plan.delivery);
      add_ad(adset, "Carousel: best sellers", "ACTIVE", plan.delivery);
      if (plan.has_retired_ads && audience == plan.audiences.front()) {
        add_ad(adset, "Image: old logo", "ARCHIVED", plan.delivery);
        add_ad(adset, "Image: first draft", "DELETED", plan.delivery);
      }
    }
  }

  void add_ad(std::size_t adset, const std::string& name, const std::string& status, Delivery delivery) {
    delivery.impressions = delivery.impressions * dice_.between(60, 140) / (status == "ACTIVE" ? 100 : 600);
    delivery.video = name.starts_with("Video");
    account_.add(Level::ad, {.id = next_id(), .name = name, .status = status, .parent = adset, .delivery = delivery});
  }

  AdAccount account_;
  Dice dice_;
  int objects_ = 0;
};

}  // namespace

std::vector<AdAccount> lifelike_accounts(const MetaOptions& options) {
  const auto shop = [&](const Account& info, const std::vector<CampaignPlan>& plans) {
    return Builder(info, options).with(plans);
  };
  return {
      shop({.id = "4810273655", .name = "Fernhill Outdoor US", .timezone = "America/New_York", .currency = "USD"},
           {brand("Brand | Always on"), prospecting("Prospecting | Hiking gear"), retargeting("Retargeting | Cart"),
            newsletter("Leads | Trail newsletter"), seasonal("Holiday gifts", 11, 12, "ACTIVE"),
            seasonal("Summer sale", 6, 8, "PAUSED"), seasonal("Spring launch", 2, 4, "ARCHIVED")}),
      shop({.id = "5927140386", .name = "Fernhill Outdoor España", .timezone = "Europe/Madrid", .currency = "EUR"},
           {brand("Brand | Montaña"), prospecting("Prospecting | Senderismo"), retargeting("Retargeting | Carrito"),
            seasonal(R"(Rebajas "Año Nuevo" – l'hiver ❄)", 1, 3, "ACTIVE"), seasonal("Otoño", 9, 12, "DELETED")}),
      shop({.id = "7306518492", .name = "Fernhill Outdoor Japan", .timezone = "Asia/Tokyo", .currency = "JPY"},
           {brand("Brand | 認知"), prospecting("Prospecting | Camping"), retargeting("Retargeting | Visitors")}),
  };
}

}  // namespace millrace::sandbox::meta
