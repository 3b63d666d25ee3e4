#include "plan/caveats.h"

#include <algorithm>
#include <format>

#include "plan/account_plan.h"
#include "plan/coverage.h"
#include "plan/days.h"
#include "plan/migration.h"
#include "plan/ownership.h"

namespace millrace::plan {
namespace {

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

    const auto shape = facts.stored.shapes.find(id);
    if (plan.intent.kind == Intent::Kind::remove && shape != facts.stored.shapes.end()) {
      removes_snapshots |= keeps_snapshots(shape->second.mode);
      if (shape->second.aggregation != Aggregation::total) {
        removed.add(loaded.without(needed).within(served));
        removed_forever.add(loaded.without(served));
      }
    }
    if (keeps_snapshots(facts.table.mode) && !spans.empty()) {
      missed_snapshots.add({spans.back().origin.fetched_on + Days(1), calendar.today() - Days(1)});
    }
  }
};

bool expects_a_snapshot_daily(const TableFacts& facts) {
  const Schedule::Kind kind = facts.transfer.schedule.kind;
  return kind == Schedule::Kind::daily || kind == Schedule::Kind::hours ||
         (kind == Schedule::Kind::manual && facts.table.mode == Mode::daily_snapshot);
}

void add_remarks(const TableFacts& facts, const Findings& found, Diagnostics& diagnostics) {
  if (!found.unserved.empty()) {
    diagnostics.push_back(
        {Severity::note, std::format("history is clamped to the {} that the platform keeps of these "
                                     "fields, which leaves out {}",
                                     count_of(facts.table.query.retention_months, "month"), to_text(found.unserved))});
  }
  if (!found.outdated.empty()) {
    const std::string range = found.outdated_before_history ? " --from " + to_text(found.outdated.bounds().first) : "";
    diagnostics.push_back({Severity::warning, "still under an older definition: " + to_text(found.outdated),
                           std::format("fetch them again with `{}{}`", resync_command(facts), range)});
  }
  if (!found.outdated_forever.empty()) {
    diagnostics.push_back({Severity::note, "under an older definition, and too old for the platform to serve again: " +
                                               to_text(found.outdated_forever)});
  }
  if (!found.missed_snapshots.empty() && expects_a_snapshot_daily(facts)) {
    diagnostics.push_back({Severity::warning, "the snapshot was missed on " + to_text(found.missed_snapshots),
                           "a past snapshot cannot be fetched; sync every day to have them all"});
  }
}

void add_losses(const TableFacts& facts, const Findings& found, TablePlan& plan) {
  if (!found.overwritten.empty()) {
    const auto fields = all_fields(facts.table);
    for (const Column& column : facts.stored.columns) {
      if (column.field.empty() || std::ranges::contains(fields, column.field, &Field::id)) continue;
      const std::string when = facts.table.query.dated() ? " for " + to_text(found.overwritten) : "";
      plan.losses.push_back(std::format("column `{}` is no longer selected, so it becomes NULL{}", column.name, when));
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
    plan.losses.push_back(std::format("the rows of account {} are deleted, as it is no longer selected", account));
  }
}

// With no coverage, as after the state was lost, nothing says how far back the stored rows go.
bool removes_unknown_days(const TableFacts& facts, const TablePlan& plan) {
  return plan.intent.kind == Intent::Kind::remove &&
         std::ranges::any_of(plan.accounts, [&](const AccountPlan& account) {
           const std::string& id = account.run_account.account.id;
           return facts.stored.shapes.contains(id) && stored_spans(facts, id).empty();
         });
}

}  // namespace

void add_caveats(const TableFacts& facts, TablePlan& plan) {
  Findings found;
  for (const AccountPlan& account : plan.accounts) found.add(facts, plan, account);
  add_remarks(facts, found, plan.diagnostics);
  add_losses(facts, found, plan);
  if (removes_unknown_days(facts, plan)) {
    plan.losses.emplace_back("any rows from before the history are deleted, and the platform may no longer serve them");
  }
}

}  // namespace millrace::plan
