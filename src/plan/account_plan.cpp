#include "plan/account_plan.h"

#include <algorithm>

#include "plan/coverage.h"
#include "plan/days.h"
#include "plan/fingerprint.h"

namespace millrace::plan {
namespace {

constexpr auto kReuseLimit = std::chrono::hours(24);

class AccountPlanner {
 public:
  AccountPlanner(const TableFacts& facts, const TablePlan& table, const RunAccount& account)
      : facts_(facts),
        table_(table),
        query_(facts.table.query_for(account.account.id)),
        calendar_(query_, account.today),
        spans_(stored_spans(facts, account.account.id)),
        plan_{.run_account = account, .definition = fingerprint(query_)} {}

  AccountPlan plan() && {
    find_needed_days();
    const DaySet needed = plan_.needed.all();
    plan_.done = days_where(spans_, [&](const Span& span) { return is_done(span); }).within(needed);
    if (table_.whole_accounts() && (plan_.done != needed || loaded_days(spans_) != needed)) plan_.done = {};
    plan_.to_fetch = calendar_.fetchable(needed.without(plan_.done));
    plan_.done = needed.without(plan_.to_fetch);
    reuse_parts();
    return std::move(plan_);
  }

 private:
  void find_needed_days() {
    const Intent& intent = table_.intent;
    const DayRange history = calendar_.history(facts_.table.history);
    const DayRange backfill =
        calendar_.fetchable({intent.from.value_or(history.first), intent.to.value_or(history.last)});
    if (table_.whole_accounts() || intent.kind == Intent::Kind::retain) {
      plan_.needed.history.add(intent.is_backfill() ? backfill : history);
    }

    plan_.start = earliest_day(plan_.needed.history.empty() ? history.first : std::min(history.first, backfill.first));
    if (table_.whole_accounts() || facts_.intent.kind != Intent::Kind::sync) return;

    // A sync that finishes a resync owes only the days that no try at it has reached.
    plan_.needed.history = plan_.needed.history.without(
        days_where(spans_, [&](const Span& span) { return serves_intent(attempt_behind(span.origin)); }));
    const DaySet rest = DaySet(calendar_.fetchable({plan_.start, calendar_.today()})).without(plan_.needed.history);
    const DaySet loaded = rest.within(loaded_days(spans_));
    plan_.needed.missing = rest.without(loaded);
    plan_.needed.window = loaded.within(DaySet(calendar_.window(facts_.table.refresh_window)));
    const DaySet open = calendar_.fetchable(rest.without(settled_days(spans_)));
    plan_.needed.unsettled = open.within(loaded).without(plan_.needed.window);
  }

  [[nodiscard]] Day earliest_day(Day planned) const {
    const std::string& id = plan_.run_account.account.id;
    if (facts_.claims.contains(id)) planned = std::min(planned, facts_.claims.at(id).start);
    if (facts_.stored.holdings.contains(id)) planned = std::min(planned, facts_.stored.holdings.at(id).start);
    return planned;
  }

  // Null unless it came from an unfinished run on the table as it is now defined.
  [[nodiscard]] const Attempt* attempt_behind(const Origin& origin) const {
    const auto found = std::ranges::find(facts_.attempts, origin.run_id, &Attempt::run_id);
    return found != facts_.attempts.end() && found->definition == fingerprint(facts_.table) ? &*found : nullptr;
  }

  // A resync trusts only an earlier try at the same resync.
  [[nodiscard]] bool serves_intent(const Attempt* attempt) const {
    return attempt != nullptr && (table_.intent.kind == Intent::Kind::sync || attempt->intent == table_.intent);
  }

  [[nodiscard]] bool is_done(const Span& span) const {
    const Attempt* attempt = attempt_behind(span.origin);
    return serves_intent(attempt) && (attempt->interrupted || facts_.intent.kind != Intent::Kind::sync) &&
           !span.emptied && is_fresh(span.origin, span.settled);
  }

  // Once the account's day has turned, only days that were already settled are as good as new.
  [[nodiscard]] bool is_fresh(const Origin& origin, bool settled) const {
    return origin.definition == plan_.definition && is_recent(origin, facts_.now) &&
           (origin.fetched_on == calendar_.today() ||
            (settled && query_.dated() && !keeps_snapshots(facts_.table.mode)));
  }

  void reuse_parts() {
    for (const Part& part : facts_.parts) {
      if (part.account != plan_.run_account.account.id) continue;
      const bool fits = query_.dated() ? plan_.to_fetch.contains(part.days) : plan_.to_fetch == DaySet(part.days);
      const bool trusted = table_.intent.kind == Intent::Kind::sync || serves_intent(attempt_behind(part.origin));
      if (fits && trusted && is_fresh(part.origin, part.settled.contains(part.days))) {
        plan_.reused.push_back(part);
        plan_.to_fetch = plan_.to_fetch.without(DaySet(part.days));
      }
    }
  }

  const TableFacts& facts_;
  const TablePlan& table_;
  const Query& query_;
  Calendar calendar_;
  const std::vector<Span>& spans_;
  AccountPlan plan_;
};

}  // namespace

const std::vector<Span>& stored_spans(const TableFacts& facts, const std::string& account) {
  static const std::vector<Span> none;
  const auto claim = facts.claims.find(account);
  return claim == facts.claims.end() ? none : claim->second.spans;
}

bool is_recent(const Origin& origin, Instant now) {
  return std::chrono::abs(now - origin.fetched_at) <= kReuseLimit;
}

AccountPlan plan_account(const TableFacts& facts, const TablePlan& table, const RunAccount& account) {
  return AccountPlanner(facts, table, account).plan();
}

}  // namespace millrace::plan
