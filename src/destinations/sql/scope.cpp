#include "destinations/sql/scope.h"

#include <map>
#include <ranges>

#include "base/format.h"
#include "base/text.h"
#include "model/naming.h"

namespace millrace::sql {
namespace {

std::string column(const Dialect& dialect, std::string_view name) {
  return "target." + dialect.identifier(name);
}

// Warehouses limit how deep an expression may nest, and a plain chain of ORs nests once per term.
std::string any_of(std::span<const std::string> terms) {
  if (terms.size() == 1) return terms.front();
  const std::size_t half = terms.size() / 2;
  return formatted("({} OR {})", any_of(terms.first(half)), any_of(terms.subspan(half)));
}

}  // namespace

std::string scope_condition(const Dialect& dialect, const Commit& commit) {
  const auto between = [&](DayRange days) {
    return formatted("{} BETWEEN DATE '{}' AND DATE '{}'", column(dialect, commit.day_column), to_text(days.first),
                     to_text(days.last));
  };
  const auto account_in = [&](const std::vector<std::string>& accounts) {
    return formatted("{} IN ({})", column(dialect, kAccountIdColumn),
                     join(accounts | std::views::transform(dialect.literal), ", "));
  };

  std::vector<std::string> whole_accounts;
  std::map<DayRange, std::vector<std::string>> accounts_by_days;
  DaySet all_days;
  for (const AccountScope& scope : commit.scope) {
    if (!scope.days) {
      whole_accounts.push_back(scope.account);
      continue;
    }
    for (const DayRange days : scope.days->ranges()) accounts_by_days[days].push_back(scope.account);
    all_days.add(*scope.days);
  }

  std::vector<std::string> terms;
  terms.reserve(accounts_by_days.size());
  for (const auto& [days, accounts] : accounts_by_days) {
    terms.push_back(formatted("({} AND {})", between(days), account_in(accounts)));
  }
  // The outer bounds let the warehouse skip what lies outside them.
  if (terms.size() > 1) terms = {formatted("({} AND {})", between(all_days.bounds()), any_of(terms))};
  if (!whole_accounts.empty()) terms.push_back(account_in(whole_accounts));
  return terms.empty() ? "" : any_of(terms);
}

std::string tally_query(const Dialect& dialect, std::string_view table, const Commit& commit,
                        std::string_view condition) {
  return formatted(
      "SELECT account, sum(row_count), string_agg(CAST(row_day AS {}), ',') FROM "
      "(SELECT {} AS account, CAST({} AS DATE) AS row_day, count(*) AS row_count FROM {} AS target WHERE {} "
      "GROUP BY 1, 2) AS days GROUP BY account",
      dialect.text_type, column(dialect, kAccountIdColumn),
      commit.day_column.empty() ? "NULL" : column(dialect, commit.day_column), table, condition);
}

Receipt receipt_from(const std::vector<ResultRow>& tally) {
  Receipt receipt;
  for (const ResultRow& row : tally) {
    Deletion& deletion = receipt.deleted[row.at(0).value_or("")];
    deletion.rows = parse_number<std::int64_t>(row.at(1).value_or("")).value_or(0);
    for (const auto& text : split(row.at(2).value_or(""), ',')) {
      if (const auto day = parse_day(text)) deletion.days.add({*day, *day});
    }
  }
  return receipt;
}

}  // namespace millrace::sql
