#include "plan/caveats.h"

#include <algorithm>
#include <limits>

#include "base/format.h"
#include "plan/account_plan.h"
#include "plan/coverage.h"
#include "plan/days.h"
#include "plan/migration.h"
#include "plan/ownership.h"

namespace millrace::plan {
namespace {

// The longest that the schedule goes from one snapshot to the next.
int days_between_snapshots(const TableFacts& facts) {
  switch (facts.transfer.schedule.kind) {
    case Schedule::Kind::weekly: return 7;
    case Schedule::Kind::monthly: return 31;
    case Schedule::Kind::manual: return facts.table.mode == Mode::daily_snapshot ? 1 : std::numeric_limits<int>::max();
    default: return 1;
  }
}

// Days worth a remark, gathered over all accounts.
struct Findings {
  DaySet unserved;          // Asked for and not stored, but older than the platform keeps.
  DaySet outdated;          // Stay under an older definition.
  DaySet outdated_forever;  // The same, and older than the platform keeps.
  DaySet overwritten;       // Were under an older definition, and are fetched again.
  DaySet removed;           // Deleted by `--remove`, and outside the history.
  DaySet removed_forever;   // The same, and older than the platform keeps.
  DaySet missed_snapshots;
  bool outdated_before_history = false;
  bool removes_snapshots = false;

  void add(const TableFacts& facts, const TablePlan& plan, const AccountPlan& account) {
    const std::string& id = account.run_account.account.id;
    const auto& spans = stored_spans(facts, id);
    const Calendar calendar(facts.table.query_for(id), account.run_account.today);
    const DaySet served({calendar.earliest(), calendar.today()});
    const DaySet needed = account.needed.all();
    const DaySet loaded = loaded_days(spans);
    const DaySet older = outdated_days(spans, account.definition);

    Day asked = plan.intent.from.value_or(calendar.first_of(facts.table.history));
    if (!plan.whole_accounts()) asked = std::min(asked, account.start);
    unserved.add(DaySet({asked, calendar.earliest() - Days(1)}).without(plan.whole_accounts() ? DaySet() : loaded));

    if (!keeps_snapshots(facts.table.mode)) overwritten.add(plan.replaces_accounts() ? older : older.within(needed));
    if (!plan.whole_accounts()) {
      const DaySet mendable = older.without(needed).within(served);
      outdated.add(mendable);
      outdated_forever.add(older.without(served));
      outdated_before_history |= !mendable.without(DaySet(calendar.history(facts.table.history))).empty();
    }

    const auto held = facts.stored.holdings.find(id);
    if (plan.intent.kind == Intent::Kind::remove && held != facts.stored.holdings.end()) {
      const auto& [shape, start] = held->second;
      removes_snapshots |= keeps_snapshots(shape.mode);
      if (shape.aggregation != Aggregation::total) {
        const DaySet lost = DaySet({start, calendar.today()}).without(needed);
        removed.add(lost.within(served));
        removed_forever.add(lost.without(served));
      }
    }
    if (keeps_snapshots(facts.table.mode) && !spans.empty()) {
      const DayRange gap{spans.back().origin.fetched_on + Days(1), calendar.today() - Days(1)};
      if (gap.size() >= days_between_snapshots(facts)) missed_snapshots.add(gap);
    }
  }
};

void add_remarks(const TableFacts& facts, const Findings& found, Diagnostics& diagnostics) {
  if (!found.unserved.empty()) {
    diagnostics.push_back(
        {Severity::note, formatted("history is clamped to the {} that the platform keeps of these "
                                   "fields, which leaves out {}",
                                   count_of(facts.table.query.retention_months, "month"), to_text(found.unserved))});
  }
  if (!found.outdated.empty()) {
    const std::string range = found.outdated_before_history ? " --from " + to_text(found.outdated.bounds().first) : "";
    diagnostics.push_back({Severity::warning, "still under an older definition: " + to_text(found.outdated),
                           formatted("fetch them again with `{}{}`", resync_command(facts), range)});
  }
  if (!found.outdated_forever.empty()) {
    diagnostics.push_back({Severity::note, "under an older definition, and too old for the platform to serve again: " +
                                               to_text(found.outdated_forever)});
  }
  if (!found.missed_snapshots.empty()) {
    diagnostics.push_back({Severity::warning, "the snapshot was missed on " + to_text(found.missed_snapshots),
                           "a past snapshot cannot be fetched; keep to the schedule to have them all"});
  }
}

void add_losses(const TableFacts& facts, const Findings& found, TablePlan& plan) {
  if (!found.overwritten.empty()) {
    const auto fields = all_fields(facts.table);
    for (const Column& column : facts.stored.columns) {
      if (column.field.empty() || std::ranges::contains(fields, column.field, &Field::id)) continue;
      const std::string when = facts.table.query.dated() ? " for " + to_text(found.overwritten) : "";
      plan.losses.push_back(formatted("column `{}` is no longer selected, so it becomes NULL{}", column.name, when));
    }
  }
  if (found.removes_snapshots)
    plan.losses.emplace_back("all earlier snapshots are deleted and cannot be fetched again");
  if (!found.removed.empty()) {
    plan.losses.push_back("rows from before the history are deleted: " + to_text(found.removed));
  }
  if (!found.removed_forever.empty()) {
    plan.losses.push_back("rows that the platform no longer serves are deleted and cannot be fetched again: " +
                          to_text(found.removed_forever));
  }
  for (const auto& account : plan.dropped_accounts) {
    if (!facts.stored.holdings.contains(account)) continue;
    plan.losses.push_back(formatted("the rows of account {} are deleted, as it is no longer selected", account));
  }
}

}  // namespace

void add_caveats(const TableFacts& facts, TablePlan& plan) {
  Findings found;
  for (const AccountPlan& account : plan.accounts) found.add(facts, plan, account);
  add_remarks(facts, found, plan.diagnostics);
  add_losses(facts, found, plan);
  // A resync shows its losses before it starts. A sync that finishes one has only its record to say them in.
  if (plan.intent != facts.intent) {
    for (const auto& loss : plan.losses) plan.diagnostics.push_back({Severity::note, loss});
  }
}

}  // namespace millrace::plan
