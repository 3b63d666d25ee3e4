#include "notify/run_trouble.h"

#include <algorithm>

#include "model/load_failure.h"

namespace millrace::notify {
namespace {

// Keeps a message small when every account has a cause of its own.
constexpr std::size_t kMostProblems = 50;

bool is_error(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::error;
}

// A warehouse refuses too, and so may a whole connection; neither says anything of one account.
bool reports_lost_access(const Diagnostic& diagnostic, const Run& run) {
  return diagnostic.kind == ErrorKind::permission && !diagnostic.message.starts_with(kLoadFailure) &&
         !std::ranges::contains(run.diagnostics, diagnostic);
}

void add_name(std::vector<std::string>& names, const std::string& name) {
  const auto place = std::ranges::lower_bound(names, name);
  if (!name.empty() && (place == names.end() || *place != name)) names.insert(place, name);
}

void add_problem(std::vector<Problem>& problems, const Diagnostic& diagnostic, const std::string& table,
                 const std::string& account) {
  auto problem = std::ranges::find(problems, diagnostic.message, &Problem::cause);
  if (problem == problems.end()) {
    if (problems.size() == kMostProblems) return;
    problem = problems.insert(problem, {.cause = diagnostic.message, .fix = diagnostic.fix});
  }
  add_name(problem->tables, table);
  add_name(problem->accounts, account);
}

void add_account(RunTrouble& trouble, const Run& run, const TableResult& table, const AccountResult& account) {
  if (!has_errors(table.diagnostics) && !has_errors(account.diagnostics))
    trouble.sound_accounts.insert(account.account);
  for (const Diagnostic& diagnostic : account.diagnostics) {
    if (reports_lost_access(diagnostic, run)) {
      trouble.lost_accounts.insert(account.account);
    } else if (is_error(diagnostic)) {
      trouble.failed_tables.insert(table.table);
    } else {
      continue;
    }
    add_problem(trouble.problems, diagnostic, table.table, account.account);
  }
}

}  // namespace

RunTrouble trouble_of(const Run& run) {
  RunTrouble trouble;
  for (const Diagnostic& diagnostic : run.diagnostics) {
    if (is_error(diagnostic)) add_problem(trouble.problems, diagnostic, "", "");
  }
  for (const TableResult& table : run.tables) {
    if (has_errors(run.diagnostics) || has_errors(table.diagnostics)) trouble.failed_tables.insert(table.table);
    for (const Diagnostic& diagnostic : table.diagnostics) {
      if (is_error(diagnostic)) add_problem(trouble.problems, diagnostic, table.table, "");
    }
    for (const AccountResult& account : table.accounts) add_account(trouble, run, table, account);
  }
  std::erase_if(trouble.sound_accounts, [&](const std::string& id) { return trouble.lost_accounts.contains(id); });
  return trouble;
}

}  // namespace millrace::notify
