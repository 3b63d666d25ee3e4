#include <random>

#include "base/format.h"
#include "harness/matchers.h"
#include "reference_model.h"

namespace millrace::testing {
namespace {

constexpr int kSeeds = 12;
constexpr int kRunsPerSeed = 16;

const std::map<std::string, std::string> kZones{{"1", "Pacific/Auckland"}, {"2", "America/Los_Angeles"}, {"3", "UTC"}};

// Lives one random history in the engine and in the reference model alike.
class RandomHistory : public ::testing::TestWithParam<std::tuple<WarehouseKind, int>> {
 protected:
  RandomHistory() {
    scene_.use(std::get<WarehouseKind>(GetParam()));
    for (const auto& [id, zone] : kZones) scene_.meta.add_uniform_account({.id = id, .timezone = zone}, 2);
  }

  void live() {
    for (int step = 0; step < kRunsPerSeed && !HasFailure(); ++step) {
      if (step > 0) {
        scene_.clock.advance(std::chrono::hours(roll(4) == 0 ? 24 * roll(20) : roll(30)));
        for (int change = roll(3); change > 0; --change) change_something();
      }
      run(step == 0 ? Intent() : random_intent(), step > 0);
      compare();
    }
  }

 private:
  int roll(int choices) { return static_cast<int>(random_() % static_cast<unsigned>(choices)); }
  std::string random_account() { return std::to_string(roll(3) + 1); }
  Day recent_day() { return std::chrono::floor<Days>(scene_.clock.now()) - Days(1 + roll(roll(2) == 0 ? 4 : 25)); }

  static void toggle(std::set<std::string>& set, const std::string& item) {
    if (set.erase(item) == 0) set.insert(item);
  }

  void change_something() {
    const std::string account = random_account();
    const Day day = recent_day();
    const int change = roll(11);
    story_ += formatted("change {} ({}, {}); ", change, account, to_text(day));
    switch (change) {
      case 0: return scene_.meta.restate(account, {day, day + Days(roll(5))});
      case 1: choices_.history = 1 + roll(45); return;
      case 2: choices_.window = 1 + roll(9); return;
      case 3: choices_.clicks = !choices_.clicks; return;
      case 4: choices_.least_spend = 20 * roll(3); return;
      case 5: return toggle(excluded_, "2");
      case 6: toggle(hidden_, "3"); return scene_.meta.hide_account("3", hidden_.contains("3"));
      case 7: return rename_transfer();
      case 8: return drop_table();
      default:
        for (const auto& row : scene_.meta.truth(account, {day, day}))
          scene_.meta.clear_figures(account, row.ad_id, day);
    }
  }

  // The claim on an account that is out of the transfer would stay with the old name, which the model does not follow.
  void rename_transfer() {
    if (!excluded_.empty() || !hidden_.empty()) return;
    transfer_ += "x";
    run({}, false);
  }

  void drop_table() {
    const auto table = std::next(tables_.begin(), roll(static_cast<int>(tables_.size())));
    scene_.warehouse->drop_table(table->first);
    table->second.drop();
  }

  Intent random_intent() {
    switch (roll(10)) {
      case 0: return kRetain;
      case 1: return kRemove;
      case 2: {
        const Day to = recent_day();
        return {Intent::Kind::retain, to - Days(roll(30)), to};
      }
      default: return {};
    }
  }

  void write_definitions() {
    const std::string keys = formatted(
        "dimensions: [date, ad_id], metrics: [spend, actions.purchase{}], history: {} days, "
        "filters: [{{field: spend, op: gte, value: {}}}]",
        choices_.clicks ? ", clicks" : "", choices_.history, choices_.least_spend);
    scene_.define_transfers(
        formatted("days: {{{0}}}, weeks: {{{0}, aggregation: weekly}}, fresh: {{{0}}}, log: {{{0}}}, daily: {{{0}}}",
                  keys),
        {{transfer_, formatted("refresh_window: {}, exclude: [{}], tables: {{fresh: {{mode: full_refresh}}, "
                               "log: {{mode: full_append}}, daily: {{mode: daily_snapshot}}}}",
                               choices_.window, join(excluded_, ", "))}});
  }

  // A run that is disturbed and then repeated must end as one that was not disturbed.
  void disturb(const Intent& intent) {
    const int disturbance = roll(4);
    story_ += formatted("disturbance {}; ", disturbance);
    if (disturbance == 0) scene_.before_commit = break_warehouse;
    if (disturbance == 1) scene_.after_commit = break_warehouse;
    if (disturbance == 2) {
      scene_.after_commit = [this, left = roll(2)]() mutable {
        if (left-- <= 0) scene_.stop.request_stop();
      };
    }
    if (disturbance == 3) scene_.meta.add_fault(meta::ExpiredToken{});
    EXPECT_THAT(scene_.run(intent, transfer_), Not(succeeded())) << story_;
    scene_.before_commit = scene_.after_commit = [] {};
    scene_.meta.clear_faults();
  }

  void run(const Intent& intent, bool may_fail) {
    story_ += formatted("\n{} at {}: ", name_of(intent.kind), to_text(scene_.clock.now()));
    write_definitions();
    const std::string denied = may_fail && roll(5) == 0 ? std::to_string(2 + roll(2)) : "";
    if (may_fail && denied.empty() && roll(3) == 0) disturb(intent);
    if (!denied.empty()) scene_.meta.add_fault(meta::PermissionDenied{}, {.account = denied});
    scene_.meta.add_fault(sandbox::CutBody{}, {.skip = roll(20), .times = roll(3)});

    const Instant now = scene_.clock.now();
    const auto result = scene_.run(intent, transfer_);
    scene_.meta.clear_faults();
    const bool is_denied = !denied.empty() && !excluded_.contains(denied) && !hidden_.contains(denied);
    EXPECT_THAT(result, is_denied ? partly_succeeded() : succeeded()) << story_;

    for (auto& [name, table] : tables_) {
      if (intent.is_backfill() && name != "days" && name != "weeks") continue;
      for (const auto& [id, zone] : kZones) {
        if (excluded_.contains(id)) {
          table.deselect(id, intent);
        } else if (!hidden_.contains(id)) {
          table.sync(id, day_in(*find_zone(zone), now), choices_, intent, id == denied ? nullptr : &scene_.meta);
        }
      }
    }
  }

  void compare() {
    const auto workspace = scene_.open();
    const auto warehouse = workspace->destination("default").open(Access::read, {});
    for (const auto& [name, table] : tables_) {
      const auto columns = warehouse->describe(name).columns;
      const auto stored = [&](const std::string& source) {
        if (columns.empty()) return Rows();
        return sorted_rows(
            *warehouse, formatted("SELECT _detrics_account_id, date, ad_id, spend * 100, actions_purchase, "
                                  "{} FROM {}",
                                  std::ranges::contains(columns, "clicks", &Column::name) ? "clicks" : "NULL", source));
      };
      EXPECT_EQ(stored(name), table.rows()) << name << story_;
      if (name == "log" || name == "daily") {
        EXPECT_EQ(stored(name + "_latest"), table.rows(true)) << name << story_;
      }
    }
  }

  // Figures grow by the second with intraday growth on, so a retry would change them.
  Scene scene_{{.shape = sandbox::MetaShape::empty, .intraday_growth = false}, "2026-02-20T05:10:00Z"};
  std::mt19937 random_{static_cast<unsigned>(std::get<int>(GetParam()))};
  reference::Choices choices_;
  std::string transfer_ = "t";
  std::set<std::string> excluded_;
  std::set<std::string> hidden_;
  std::string story_;
  std::map<std::string, reference::Table> tables_{{"days", {Mode::incremental, false}},
                                                  {"weeks", {Mode::incremental, true}},
                                                  {"fresh", {Mode::full_refresh, false}},
                                                  {"log", {Mode::full_append, false}},
                                                  {"daily", {Mode::daily_snapshot, false}}};
};

TEST_P(RandomHistory, GivesTheRowsOfTheReferenceModel) {
  live();
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomHistory,
                         ::testing::Combine(::testing::ValuesIn(all_warehouses()), ::testing::Range(1, kSeeds + 1)),
                         [](const auto& each) {
                           return formatted("{}_{}", std::get<0>(each.param).name, std::get<1>(each.param));
                         });

}  // namespace
}  // namespace millrace::testing
