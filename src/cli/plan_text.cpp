#include "cli/plan_text.h"

#include <algorithm>

#include "base/format.h"
#include "cli/messages.h"
#include "cli/run_text.h"

namespace millrace::cli {
namespace {

std::string describe_load(const plan::TablePlan& table) {
  if (table.replaces_accounts())
    return "delete all rows of each account that is fetched whole, and insert the new ones";
  switch (table.table->mode) {
    case Mode::full_append: return "append a snapshot, and delete nothing";
    case Mode::daily_snapshot: return "add today's snapshot, and delete an earlier one of today";
    default: return "delete and replace exactly the days fetched";
  }
}

std::string describe_fetch(const plan::AccountPlan& account, bool takes_days) {
  const DaySet needed = account.needed.all();
  if (account.to_fetch.empty()) return needed.empty() ? "nothing to fetch" : "an interrupted run has fetched it all";
  if (!takes_days) return "fetch the whole list";
  std::string text = "fetch " + to_text(account.to_fetch);
  const auto explain = [&](std::string_view reason, const DaySet& days) {
    if (!days.empty()) text += formatted("\n      {}: {}", reason, to_text(days));
  };
  explain("never loaded", account.needed.missing);
  explain("not yet settled", account.needed.unsettled);
  explain("in the refresh window", account.needed.window);
  explain("already fetched by an interrupted run", needed.without(account.to_fetch));
  return text;
}

void print_schema(std::ostream& out, const Migration& migration) {
  if (migration.from == StoredTable::Status::absent) {
    out << formatted("    create the table, with {}\n", count_of(std::ssize(migration.columns), "column"));
  }
  for (const auto& [kind, column, old_name] : migration.changes) {
    const auto type = name_of(column.type.value_or(FieldType::string));
    out << (kind == ColumnChange::Kind::rename
                ? formatted("    rename column `{}` to `{}`\n", old_name, column.name)
                : formatted("    {} column `{}` ({})\n", name_of(kind), column.name, type));
  }
}

void print_work(std::ostream& out, const plan::TablePlan& table) {
  std::map<std::string, std::vector<std::string>> accounts_by_work;
  for (const auto& account : table.accounts) {
    accounts_by_work[describe_fetch(account, table.table->query.takes_days)].push_back(account.run_account.account.id);
  }
  for (const auto& [work, accounts] : accounts_by_work) {
    out << formatted("    {}: {}\n", printable(describe_accounts(accounts)), work);
  }
  print_schema(out, table.migration);
  out << "    " << describe_load(table) << '\n';
}

}  // namespace

void print_plan(std::ostream& out, const TransferDefinition& transfer, const engine::RunPlan& plan) {
  out << formatted("{}, as of {}\n", printable(transfer.name), to_the_second(plan.now));
  for (const plan::TablePlan& table : plan.tables) {
    out << formatted("  {} ({}): {}\n", table.table->name, name_of(table.table->mode),
                     count_of(std::ssize(table.chunks), "chunk"));
    if (!table.accounts.empty()) print_work(out, table);
    for (const auto& loss : table.losses) out << "    loss: " << printable(loss) << '\n';
  }
  print_diagnostics(out, plan.diagnostics, transfer.name);
  for (const plan::TablePlan& table : plan.tables) {
    print_diagnostics(out, table.diagnostics, table.table->key);
    print_account_diagnostics(out, table.account_diagnostics, table.table->key);
  }
}

}  // namespace millrace::cli
