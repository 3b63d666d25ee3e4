#include "destinations/sql/ledger.h"

#include "base/format.h"
#include "base/text.h"
#include "destinations/sql/own_table.h"
#include "model/naming.h"

namespace millrace::sql {
namespace {

constexpr int kFormat = 1;

constexpr auto kTables = "_millrace_tables";
constexpr auto kHoldings = "_millrace_holdings";
constexpr auto kCommits = "_millrace_commits";
constexpr auto kFences = "_millrace_fences";

std::string text_at(const ResultRow& row, std::size_t column) {
  return row.at(column).value_or("");
}

std::string of_table(const std::string& table) {
  return "WHERE table_name = " + literal(table);
}

}  // namespace

Ledger::Ledger(Connection& connection)
    : connection_(connection),
      tables_(connection.qualified(kTables)),
      holdings_(connection.qualified(kHoldings)),
      commits_(connection.qualified(kCommits)),
      fences_(connection.qualified(kFences)) {}

bool Ledger::has(const std::string& part) {
  if (known_parts_.contains(part)) return true;
  for (const ResultRow& row : connection_.own_tables()) known_parts_.insert(text_at(row, 0));
  return known_parts_.contains(part);
}

bool Ledger::is_whole() {
  return has(kTables) && has(kHoldings) && has(kCommits) && has(kFences);
}

void Ledger::create_if_missing() {
  connection_.create_own_table(
      tables_, "table_name VARCHAR, format INTEGER, fields VARCHAR, has_view BOOLEAN, contents VARCHAR");
  connection_.create_own_table(
      holdings_,
      "table_name VARCHAR, account_id VARCHAR, mode VARCHAR, aggregation VARCHAR, start_day DATE, sync_id VARCHAR");
  connection_.create_own_table(
      commits_,
      "table_name VARCHAR, commit_id VARCHAR, sync_id VARCHAR, committed_at TIMESTAMP, rows_deleted BIGINT, "
      "rows_inserted BIGINT, deletions VARCHAR");
  connection_.create_own_table(fences_, "writer VARCHAR, epoch BIGINT");
}

std::optional<LedgerEntry> Ledger::entry(const std::string& table) {
  if (!has(kTables)) return std::nullopt;
  const auto rows =
      connection_.rows(formatted("SELECT format, fields, has_view, contents FROM {} {}", tables_, of_table(table)));
  if (rows.empty()) return std::nullopt;
  const ResultRow& row = rows.front();
  if (parse_number<int>(text_at(row, 0)) > kFormat) throw written_by_later_release(table);
  return LedgerEntry{Json::parse(text_at(row, 1)), text_at(row, 2) == "true", text_at(row, 3)};
}

void Ledger::save_entry(const std::string& table, const LedgerEntry& entry) {
  connection_.execute(formatted("DELETE FROM {} {}", tables_, of_table(table)));
  connection_.execute(formatted("INSERT INTO {} VALUES ({}, {}, {}, {}, {})", tables_, literal(table), kFormat,
                                literal(dump(entry.fields)), entry.has_view, literal(entry.contents)));
}

void Ledger::save_contents(const std::string& table, const std::string& contents) {
  connection_.execute(formatted("UPDATE {} SET contents = {} {}", tables_, literal(contents), of_table(table)));
}

std::map<std::string, Holding> Ledger::holdings(const std::string& table) {
  std::map<std::string, Holding> found;
  if (!has(kHoldings)) return found;
  for (const auto& row : connection_.rows(
           formatted("SELECT account_id, mode, aggregation, start_day FROM {} {}", holdings_, of_table(table)))) {
    found[text_at(row, 0)] = {{Json(text_at(row, 1)).get<Mode>(), Json(text_at(row, 2)).get<Aggregation>()},
                              parse_day(text_at(row, 3)).value()};
  }
  return found;
}

void Ledger::forget_holdings(const std::string& table) {
  connection_.execute(formatted("DELETE FROM {} {}", holdings_, of_table(table)));
}

std::string Ledger::latest_rows_query(const std::string& table) const {
  return formatted(
      "SELECT snapshots.* FROM {} AS snapshots JOIN {} AS holdings ON holdings.table_name = {} "
      "AND holdings.account_id = snapshots.{} AND holdings.sync_id = snapshots.{}",
      connection_.qualified(table), holdings_, literal(table), kAccountIdColumn, kSyncIdColumn);
}

std::optional<Receipt> Ledger::receipt(const std::string& table, const std::string& commit_id) {
  if (!has(kCommits)) return std::nullopt;
  const auto deletions = connection_.value(
      formatted("SELECT deletions FROM {} {} AND commit_id = {}", commits_, of_table(table), literal(commit_id)));
  if (!deletions) return std::nullopt;
  return Receipt{Json::parse(*deletions)};
}

void Ledger::record(const Commit& commit, const Receipt& receipt) {
  std::vector<std::string> accounts;
  std::vector<std::string> holdings;
  for (const AccountScope& scope : commit.scope) {
    accounts.push_back(scope.account);
    if (scope.dropped) continue;
    holdings.push_back(
        literals({commit.table, scope.account, std::string(name_of(commit.shape.mode)),
                  std::string(name_of(commit.shape.aggregation)), to_text(scope.start), commit.sync_id}));
  }
  connection_.execute(
      formatted("DELETE FROM {} {} AND account_id IN {}", holdings_, of_table(commit.table), literals(accounts)));
  if (!holdings.empty()) connection_.execute(formatted("INSERT INTO {} VALUES {}", holdings_, join(holdings, ", ")));

  std::int64_t rows_deleted = 0;
  for (const auto& [account, deletion] : receipt.deleted) rows_deleted += deletion.rows;
  connection_.execute(formatted("INSERT INTO {} VALUES ({}, {}, {}, TIMESTAMP '{:%F %T}', {}, {}, {})", commits_,
                                literal(commit.table), literal(commit.id), literal(commit.sync_id), commit.time,
                                rows_deleted, commit.row_count, literal(dump(receipt.deleted))));
}

void Ledger::forget_receipts(const std::string& table) {
  connection_.execute(formatted("DELETE FROM {} {}", commits_, of_table(table)));
}

void Ledger::check_fence(const Fence& fence) {
  if (connection_.value(formatted("SELECT epoch FROM {} WHERE writer = {} AND epoch > {}", fences_,
                                  literal(fence.writer), fence.epoch))) {
    throw superseded();
  }
}

void Ledger::raise_fence(const Fence& fence) {
  check_fence(fence);
  connection_.execute(formatted("DELETE FROM {} WHERE writer = {}", fences_, literal(fence.writer)));
  connection_.execute(formatted("INSERT INTO {} VALUES ({}, {})", fences_, literal(fence.writer), fence.epoch));
}

}  // namespace millrace::sql
