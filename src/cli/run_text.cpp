#include "cli/run_text.h"

#include "base/format.h"
#include "cli/messages.h"
#include "cli/table.h"

namespace millrace::cli {
namespace {

ResultRow row_of(const TableResult& table, const std::string& accounts) {
  const Counts counts = table.totals();
  return {table.table,
          std::string(name_of(table.mode)),
          accounts,
          with_thousands(counts.rows_fetched),
          with_thousands(counts.rows_deleted),
          with_thousands(counts.rows_inserted),
          with_thousands(counts.api_calls),
          std::string(name_of(outcome_of(table)))};
}

}  // namespace

std::string short_id(const std::string& id) {
  return id.substr(0, id.find('-'));
}

std::string duration_of(const Run& run) {
  if (!run.finished_at) return {};
  const std::chrono::duration<double> taken = *run.finished_at - run.started_at;
  const auto seconds = static_cast<long>(taken.count());
  return seconds < 60 ? formatted("{:.1f} s", taken.count()) : formatted("{} min {:02} s", seconds / 60, seconds % 60);
}

std::string to_the_second(Instant instant) {
  return to_text(Instant(std::chrono::floor<std::chrono::seconds>(instant)));
}

void print_run(std::ostream& out, const Run& run, bool by_account) {
  out << formatted("{}: {}{} ({} run {}, started {})\n", printable(run.transfer), name_of(run.status),
                   run.finished_at ? " in " + duration_of(run) : "", name_of(run.type), short_id(run.id),
                   to_the_second(run.started_at));
  std::vector<ResultRow> rows;
  for (const TableResult& table : run.tables) {
    if (!by_account || table.accounts.empty()) {
      rows.push_back(row_of(table, by_account ? "" : std::to_string(table.accounts.size())));
      continue;
    }
    for (const AccountResult& account : table.accounts) {
      rows.push_back(row_of({table.table, table.mode, table.diagnostics, {account}}, account.account));
    }
  }
  if (rows.empty()) return;
  std::vector<ResultColumn> columns{{"table"},
                                    {"mode"},
                                    number_column(by_account ? "account" : "accounts"),
                                    number_column("fetched"),
                                    number_column("deleted"),
                                    number_column("inserted"),
                                    number_column("API calls"),
                                    {"result"}};
  // The lack of errors means success only in a run that got to its end.
  if (!run.finished_at || run.status == RunStatus::cancelled) {
    columns.pop_back();
    for (ResultRow& row : rows) row.pop_back();
  }
  print_table(out, columns, rows);
  if (run.bytes_billed > 0) out << formatted("The warehouse billed {}.\n", count_of(run.bytes_billed, "byte"));
}

void print_run_diagnostics(std::ostream& out, const Run& run) {
  print_diagnostics(out, run.diagnostics, run.transfer);
  for (const TableResult& table : run.tables) {
    print_diagnostics(out, table.diagnostics, table.table);
    std::map<std::string, Diagnostics> by_account;
    for (const AccountResult& account : table.accounts) by_account[account.account] = account.diagnostics;
    print_account_diagnostics(out, by_account, table.table);
  }
}

}  // namespace millrace::cli
