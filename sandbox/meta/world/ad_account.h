#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sandbox/kit/dice.h"
#include "sandbox/meta/objects.h"
#include "sandbox/meta/options.h"
#include "sandbox/meta/world/delivery.h"

namespace millrace::sandbox::meta {

enum class Level : std::uint8_t { account, campaign, adset, ad };

constexpr auto keywords(Level /*tag*/) {
  return std::array{"account", "campaign", "adset", "ad"};
}

// The values of `effective_status` at a level below the account.
std::vector<std::string> effective_statuses(Level level);

// A campaign, ad set or ad.
struct Object {
  std::string id;
  std::string name;
  std::string status = "ACTIVE";
  std::size_t parent = 0;  // An index, one level up.
  std::string objective = "OUTCOME_SALES";
  std::optional<std::int64_t> daily_budget;
  std::optional<std::int64_t> lifetime_budget;
  Delivery delivery;
};

struct Place {
  Level level = Level::account;
  std::size_t index = 0;

  auto operator<=>(const Place&) const = default;
};

// An object and those above it. The members below its level are blank.
struct Lineage {
  Object campaign;
  Object adset;
  Object ad;

  [[nodiscard]] const Object& at(Level level) const;
  [[nodiscard]] std::string_view effective_status(Level level) const;
  // Archived or deleted, which Meta leaves out unless asked.
  [[nodiscard]] bool is_retired(Level level) const;
  [[nodiscard]] std::string_view optimization_goal() const;
};

// By country. The one key is empty if no country was given.
using WrittenDay = std::map<std::string, Figures>;

// All that one account holds. Uniform objects are computed from their index, so millions take no memory.
class AdAccount {
 public:
  AdAccount(Account info, const MetaOptions& options, std::size_t uniform_ads = 0);

  [[nodiscard]] const Account& info() const { return info_; }
  [[nodiscard]] bool is_uniform() const { return uniform_ads_ > 0; }
  // Cents in the smallest amount of its currency: 100 where Meta counts whole units.
  [[nodiscard]] std::int64_t money_step() const { return generation_.money_step; }
  [[nodiscard]] Moment moment(Instant now) const;
  // The three countries that it sells to, largest first.
  [[nodiscard]] std::array<std::string, 3> markets() const;
  [[nodiscard]] const std::set<std::string>& written_countries() const { return written_countries_; }

  [[nodiscard]] std::size_t count(Level level) const { return counts_.at(std::to_underlying(level)); }
  [[nodiscard]] Object object(Place place) const;
  [[nodiscard]] Lineage lineage(Place place) const;
  [[nodiscard]] std::vector<std::size_t> ads_under(Place place) const;
  [[nodiscard]] std::optional<Place> find(const std::string& id) const;
  // Throws Error(definition) if there is none, at that level if one is given.
  [[nodiscard]] Place require(const std::string& id, std::optional<Level> level = std::nullopt) const;

  [[nodiscard]] Dice dice(std::size_t ad, Day day) const;

  // Calls `visit(country, figures)` for each part of the ad's day.
  template <typename Visitor>
  void visit_day(std::size_t ad, const Delivery& delivery, Day day, Moment now, const Visitor& visit) const {
    if (day > now.today) return;
    if (const auto found = written_.find({ad, day}); found != written_.end()) {
      for (const auto& [country, figures] : found->second) visit(std::string_view(country), figures);
    } else if (delivery.runs_on(day)) {
      visit(std::string_view(), generate_figures(delivery, generation_, restated_dice(ad, day), day, now));
    }
  }

  // Returns its index.
  std::size_t add(Level level, Object object);
  Object& edit(Place place);
  // A country joins those written before; no country replaces them.
  void write(std::size_t ad, Day day, const Figures& figures, const std::string& country);
  void restate(DayRange days) { restatements_.push_back(days); }

 private:
  [[nodiscard]] std::size_t uniform_count(Level level) const;
  [[nodiscard]] std::string uniform_id_prefix(Level level) const;
  [[nodiscard]] Object uniform_object(Place place) const;
  [[nodiscard]] Dice restated_dice(std::size_t ad, Day day) const;

  Account info_;
  const std::chrono::time_zone* zone_;
  Generation generation_;
  Dice dice_;
  std::size_t uniform_ads_;
  std::size_t name_length_;
  std::array<std::size_t, 4> counts_{};
  std::map<Place, Object> stored_;  // Those that were added or edited.
  std::map<std::string, Place> added_ids_;
  std::map<std::pair<std::size_t, Day>, WrittenDay> written_;
  std::set<std::string> written_countries_;
  std::vector<DayRange> restatements_;
};

}  // namespace millrace::sandbox::meta
