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
    plan_.done = days_where(spans_, [&](const Span& span) {
                   return is_from_attempt(span.origin) && is_fresh(span.origin, span.settled);
                 }).within(needed);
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

    plan_.start = plan_.needed.history.empty() ? history.first : std::min(history.first, backfill.first);
    if (const auto claim = facts_.claims.find(plan_.run_account.account.id); claim != facts_.claims.end()) {
      plan_.previous_holder = claim->second.transfer;
      plan_.start = std::min(plan_.start, claim->second.start);
    }
    if (table_.whole_accounts() || facts_.intent.kind != Intent::Kind::sync) return;

    const DaySet rest = DaySet(calendar_.fetchable({plan_.start, calendar_.today()})).without(plan_.needed.history);
    const DaySet loaded = rest.within(loaded_days(spans_));
    plan_.needed.missing = rest.without(loaded);
    plan_.needed.window = loaded.within(DaySet(calendar_.window(facts_.table.refresh_window)));
    const DaySet open = calendar_.fetchable(rest.without(settled_days(spans_)));
    plan_.needed.unsettled = open.within(loaded).without(plan_.needed.window);
  }

  // A resync trusts only an earlier try at the same resync.
  [[nodiscard]] bool is_from_attempt(const Origin& origin) const {
    return std::ranges::any_of(facts_.attempts, [&](const Attempt& attempt) {
      return attempt.run_id == origin.run_id && attempt.definition == fingerprint(facts_.table) &&
             (table_.intent.kind == Intent::Kind::sync || attempt.intent == table_.intent);
    });
  }

  // Once the account's day has turned, only days that were already settled are as good as new.
  [[nodiscard]] bool is_fresh(const Origin& origin, bool settled) const {
    return origin.definition == plan_.definition && is_recent(origin, facts_.now) &&
           (origin.fetched_on == calendar_.today() ||
            (settled && query_.dated() && !keeps_snapshots(facts_.table.mode)));
  }

  [[nodiscard]] bool would_overwrite_newer(const Part& part) const {
    const auto is_newer = [&](const Span& span) { return span.origin.fetched_at > part.origin.fetched_at; };
    return !days_where(spans_, is_newer).within(DaySet(part.days)).empty();
  }

  void reuse_parts() {
    for (const Part& part : facts_.parts) {
      if (part.account != plan_.run_account.account.id) continue;
      const bool fits = query_.dated() ? plan_.to_fetch.contains(part.days) : plan_.to_fetch == DaySet(part.days);
      const bool trusted = table_.intent.kind == Intent::Kind::sync || is_from_attempt(part.origin);
      if (fits && trusted && is_fresh(part.origin, part.settled.contains(part.days)) && !would_overwrite_newer(part)) {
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
