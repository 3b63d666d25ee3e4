#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/format.h"
#include "harness/scene.h"

// What a warehouse should hold, worked out day by day from the sandbox's truth. It shares no logic with the engine, and
// knows nothing of chunks, spools or commits.
namespace millrace::testing::reference {

// The parts of millrace.yaml that the test edits.
struct Choices {
  int history = 12;
  int window = 3;
  bool clicks = false;
  int least_spend = 0;
};

class Table {
 public:
  Table(Mode mode, bool weekly) : mode_(mode), period_(weekly ? 7 : 1) {}

  // An account that is planned, and then read if `truth` is given.
  void sync(const std::string& account, Day today, const Choices& choices, const Intent& intent,
            const sandbox::MetaSandbox* truth) {
    Holding& held = accounts_[account];
    const Day first = period_start(today - Days(choices.history - 1));
    const Day from = period_start(intent.from.value_or(first));
    held.start = std::min({held.start, first, from});
    if (truth == nullptr) return;

    const bool removes = intent.kind == Intent::Kind::remove;
    if (removes || mode_ == Mode::full_refresh) held = {.start = first};
    if (mode_ != Mode::incremental) {
      Rows snapshot;
      for (Day day = first; day <= today; day += period_)
        snapshot.append_range(read(*truth, account, day, today, choices).rows);
      held.latest = snapshot;
      held.snapshots[mode_ == Mode::full_append ? Day(Days(held.snapshots.size())) : today] = snapshot;
      return;
    }
    for (Day day = held.start; day <= today; day += period_) {
      const Day end = day + period_ - Days(1);
      Period& stored = held.periods[day];
      const bool due = intent.kind == Intent::Kind::sync ? !stored.settled || end > today - Days(choices.window)
                                                         : day >= from && day <= intent.to.value_or(today);
      if (!due) continue;
      const Answer answer = read(*truth, account, day, today, choices);
      const bool erased = answer.empty && !stored.rows.empty();
      stored = {answer.rows, !erased && end + Days(std::max(choices.window - 1, 2)) <= today};
    }
  }

  void deselect(const std::string& account, const Intent& intent) {
    if (mode_ == Mode::full_refresh || intent.kind == Intent::Kind::remove) accounts_.erase(account);
  }

  void drop() {
    for (auto& [account, held] : accounts_) held = {.start = held.start};
  }

  [[nodiscard]] Rows rows(bool latest_only = false) const {
    Rows all;
    for (const auto& [account, held] : accounts_) {
      for (const auto& [day, period] : held.periods) all.append_range(period.rows);
      if (latest_only) all.append_range(held.latest);
      for (const auto& [key, snapshot] : held.snapshots) {
        if (!latest_only) all.append_range(snapshot);
      }
    }
    std::ranges::sort(all);
    return all;
  }

 private:
  struct Period {
    Rows rows;
    bool settled = false;
  };
  struct Holding {
    Day start = Day::max();
    std::map<Day, Period> periods;
    std::map<Day, Rows> snapshots;
    Rows latest;
  };
  struct Answer {
    Rows rows;
    bool empty = true;
  };

  // 1970-01-05 was a Monday.
  [[nodiscard]] Day period_start(Day day) const { return day - ((day - Day(Days(4))) % period_); }

  [[nodiscard]] Answer read(const sandbox::MetaSandbox& truth, const std::string& account, Day day, Day today,
                            const Choices& choices) const {
    std::map<std::string, meta::Figures> by_ad;
    for (const auto& row : truth.truth(account, {day, std::min(day + period_ - Days(1), today)})) {
      by_ad[row.ad_id].spend_cents += row.figures.spend_cents;
      by_ad[row.ad_id].purchases += row.figures.purchases;
      by_ad[row.ad_id].clicks += row.figures.clicks;
    }
    Answer answer{.empty = by_ad.empty()};
    for (const auto& [ad, sums] : by_ad) {
      if (sums.spend_cents < choices.least_spend * 100L) continue;
      answer.rows.push_back(formatted("{} {:%F} {} {} {} {}", account, day, ad, sums.spend_cents, sums.purchases,
                                      choices.clicks ? std::to_string(sums.clicks) : "NULL"));
    }
    return answer;
  }

  Mode mode_;
  Days period_;
  std::map<std::string, Holding> accounts_;
};

}  // namespace millrace::testing::reference
