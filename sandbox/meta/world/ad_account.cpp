#include "sandbox/meta/world/ad_account.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"

namespace millrace::sandbox::meta {
namespace {

constexpr std::array kObjectLevels{Level::campaign, Level::adset, Level::ad};
constexpr std::size_t kIndexDigits = 10;

constexpr std::size_t uniform_ads_in(Level level) {
  return std::array<std::size_t, 4>{0, 20, 5, 1}.at(std::to_underlying(level));
}

Level above(Level level) {
  return static_cast<Level>(std::to_underlying(level) - 1);
}

bool has_no_minor_unit(std::string_view currency) {
  constexpr std::array kCurrencies{"JPY", "KRW", "VND", "IDR", "TWD", "CLP", "COP", "CRC", "HUF", "ISK", "PYG"};
  return std::ranges::contains(kCurrencies, currency);
}

}  // namespace

std::vector<std::string> effective_statuses(Level level) {
  std::vector<std::string> statuses{"ACTIVE", "PAUSED", "DELETED", "ARCHIVED", "IN_PROCESS", "WITH_ISSUES"};
  if (level >= Level::adset) statuses.emplace_back("CAMPAIGN_PAUSED");
  if (level == Level::ad) {
    statuses.insert(statuses.end(),
                    {"ADSET_PAUSED", "PENDING_REVIEW", "DISAPPROVED", "PREAPPROVED", "PENDING_BILLING_INFO"});
  }
  return statuses;
}

const Object& Lineage::at(Level level) const {
  if (level == Level::ad) return ad;
  return level == Level::adset ? adset : campaign;
}

std::string_view Lineage::effective_status(Level level) const {
  for (const std::string_view retired : {"DELETED", "ARCHIVED"}) {
    for (const auto upper : kObjectLevels) {
      if (upper <= level && at(upper).status == retired) return retired;
    }
  }
  if (at(level).status != "ACTIVE") return at(level).status;
  if (campaign.status == "PAUSED") return "CAMPAIGN_PAUSED";
  return level == Level::ad && adset.status == "PAUSED" ? "ADSET_PAUSED" : "ACTIVE";
}

bool Lineage::is_retired(Level level) const {
  const auto status = effective_status(level);
  return status == "DELETED" || status == "ARCHIVED";
}

std::string_view Lineage::optimization_goal() const {
  return campaign.objective == "OUTCOME_AWARENESS" ? "REACH" : "OFFSITE_CONVERSIONS";
}

AdAccount::AdAccount(Account info, const MetaOptions& options, std::size_t uniform_ads)
    : info_(std::move(info)),
      zone_(find_zone(info_.timezone)),
      generation_{.late_conversions = options.late_conversions,
                  .intraday_growth = options.intraday_growth,
                  .money_step = has_no_minor_unit(info_.currency) ? 100 : 1},
      dice_(Dice(options.seed).of(info_.id)),
      uniform_ads_(uniform_ads),
      name_length_(options.name_length),
      counts_{1, uniform_count(Level::campaign), uniform_count(Level::adset), uniform_ads} {
  if (zone_ == nullptr) {
    throw Error(ErrorKind::definition, formatted("unknown time zone `{}`", info_.timezone), "use an IANA name");
  }
  if (info_.name.empty()) info_.name = "Account " + info_.id;
}

Moment AdAccount::moment(Instant now) const {
  const auto local = zone_->to_local(now).time_since_epoch();
  const auto today = std::chrono::floor<Days>(local);
  const auto quarters = generation_.intraday_growth ? 1 + ((local - today) / std::chrono::minutes(15)) : kDayQuarters;
  return {.today = Day(today), .quarters = quarters};
}

std::array<std::string, 3> AdAccount::markets() const {
  if (info_.currency == "EUR") return {"ES", "FR", "PT"};
  if (info_.currency == "JPY") return {"JP", "TW", "KR"};
  return {"US", "CA", "GB"};
}

std::size_t AdAccount::uniform_count(Level level) const {
  return (uniform_ads_ + uniform_ads_in(level) - 1) / uniform_ads_in(level);
}

std::string AdAccount::uniform_id_prefix(Level level) const {
  return "120" + info_.id + std::to_string(std::to_underlying(level));
}

Object AdAccount::uniform_object(Place place) const {
  constexpr std::array kNouns{"", "Campaign ", "Ad set ", "Ad "};
  const auto number = std::to_string(place.index + 1);
  Object object{.id = uniform_id_prefix(place.level).append(kIndexDigits - number.size(), '0') + number,
                .name = kNouns.at(std::to_underlying(place.level)) + number};
  if (object.name.size() < name_length_) object.name.append(1, ' ').resize(name_length_, 'x');
  if (place.level == Level::campaign) {
    object.daily_budget = 50000;
  } else {
    object.parent = place.index * uniform_ads_in(place.level) / uniform_ads_in(above(place.level));
  }
  if (place.level == Level::ad) object.delivery = {.impressions = dice_.of(place.index).between(800, 4000)};
  return object;
}

Object AdAccount::object(Place place) const {
  const auto found = stored_.find(place);
  return found == stored_.end() ? uniform_object(place) : found->second;
}

Lineage AdAccount::lineage(Place place) const {
  Lineage lineage;
  const auto climb = [&](Level level, Object& member) {
    if (place.level != level) return;
    member = object(place);
    place = {.level = above(level), .index = member.parent};
  };
  climb(Level::ad, lineage.ad);
  climb(Level::adset, lineage.adset);
  climb(Level::campaign, lineage.campaign);
  return lineage;
}

std::vector<std::size_t> AdAccount::ads_under(Place place) const {
  if (place.level == Level::ad) return {place.index};
  std::vector<std::size_t> ads;
  const auto size = place.level == Level::account ? uniform_ads_ : uniform_ads_in(place.level);
  if (place.level == Level::account || place.index < uniform_count(place.level)) {
    for (auto ad = place.index * size; ad < std::min((place.index + 1) * size, uniform_ads_); ++ad) ads.push_back(ad);
  }
  for (auto ad = uniform_ads_; ad < count(Level::ad); ++ad) {
    Place upper{.level = Level::adset, .index = stored_.at({.level = Level::ad, .index = ad}).parent};
    while (upper.level > place.level) upper = {.level = above(upper.level), .index = object(upper).parent};
    if (upper == place) ads.push_back(ad);
  }
  return ads;
}

std::optional<Place> AdAccount::find(const std::string& id) const {
  if (const auto found = added_ids_.find(id); found != added_ids_.end()) return found->second;
  for (const auto level : kObjectLevels) {
    const auto prefix = uniform_id_prefix(level);
    if (!id.starts_with(prefix) || id.size() != prefix.size() + kIndexDigits) continue;
    const auto number = parse_number<std::size_t>(std::string_view(id).substr(prefix.size())).value_or(0);
    if (number >= 1 && number <= uniform_count(level)) return Place{.level = level, .index = number - 1};
  }
  return std::nullopt;
}

Place AdAccount::require(const std::string& id, std::optional<Level> level) const {
  const auto place = find(id);
  if (!place || (level && place->level != *level)) {
    throw Error(ErrorKind::definition,
                formatted("sandbox account `{}` has no {} `{}`", info_.id, level ? name_of(*level) : "object", id),
                "add it first");
  }
  return *place;
}

Dice AdAccount::dice(std::size_t ad, Day day) const {
  return dice_.of(ad).of(static_cast<std::uint64_t>(day.time_since_epoch().count()));
}

Dice AdAccount::restated_dice(std::size_t ad, Day day) const {
  const auto times = std::ranges::count_if(restatements_, [&](DayRange days) { return days.contains(day); });
  return dice(ad, day).of(static_cast<std::uint64_t>(times));
}

std::size_t AdAccount::add(Level level, Object object) {
  if (find(object.id)) {
    throw Error(ErrorKind::definition, formatted("sandbox account `{}` already has `{}`", info_.id, object.id),
                "use another id");
  }
  const Place place{.level = level, .index = counts_.at(std::to_underlying(level))++};
  added_ids_.emplace(object.id, place);
  stored_.emplace(place, std::move(object));
  return place.index;
}

Object& AdAccount::edit(Place place) {
  return stored_.try_emplace(place, object(place)).first->second;
}

void AdAccount::write(std::size_t ad, Day day, const Figures& figures, const std::string& country) {
  auto& parts = written_[{ad, day}];
  std::erase_if(parts, [&](const auto& part) { return country.empty() || part.first.empty(); });
  parts[country] = figures;
  if (!country.empty()) written_countries_.insert(country);
}

}  // namespace millrace::sandbox::meta
