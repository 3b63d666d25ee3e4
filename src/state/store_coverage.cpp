#include <algorithm>

#include "base/format.h"
#include "model/json.h"
#include "state/sqlite_store.h"
#include "state/stored_time.h"

namespace millrace::state {
namespace {

constexpr std::string_view kOfAccount = "location = ?1 AND table_name = ?2 AND account = ?3";

// From four columns: definition, run_id, fetched_at, fetched_on.
Origin origin_at(const Row& row, int first) {
  return {row.text(first), row.text(first + 1), instant_at(row, first + 2), day_at(row, first + 3)};
}

std::vector<Part> select_parts(Database& database, std::string_view condition, const std::string& parameter) {
  std::vector<Part> parts;
  database.query(formatted("SELECT id, location, table_name, account, first_day, last_day, definition, run_id, "
                           "fetched_at, fetched_on, settled, answered, row_count, byte_count, diagnostics FROM parts "
                           "WHERE {} ORDER BY account, first_day",
                           condition),
                 {parameter}, [&](const Row& row) {
                   parts.push_back({.id = row.text(0),
                                    .target = {row.text(1), row.text(2)},
                                    .account = row.text(3),
                                    .days = {day_at(row, 4), day_at(row, 5)},
                                    .origin = origin_at(row, 6),
                                    .settled = Json::parse(row.text(10)),
                                    .answered = Json::parse(row.text(11)),
                                    .rows = row.integer(12),
                                    .bytes = row.integer(13),
                                    .diagnostics = Json::parse(row.text(14))});
                 });
  return parts;
}

}  // namespace

Claims SqliteStore::claims(const Target& target) {
  Claims found;
  files_.reader().query(
      "SELECT account, transfer, connection, start_day FROM claims WHERE location = ?1 AND table_name = ?2",
      {target.location, target.table},
      [&](const Row& row) { found[row.text(0)] = {row.text(1), row.text(2), day_at(row, 3)}; });
  files_.reader().query(
      "SELECT account, first_day, last_day, definition, run_id, fetched_at, fetched_on, settled, emptied FROM spans "
      "WHERE location = ?1 AND table_name = ?2 ORDER BY account, first_day",
      {target.location, target.table}, [&](const Row& row) {
        if (const auto claim = found.find(row.text(0)); claim != found.end()) {
          claim->second.spans.push_back(
              {{day_at(row, 1), day_at(row, 2)}, origin_at(row, 3), row.integer(7) != 0, row.integer(8) != 0});
        }
      });
  return found;
}

void SqliteStore::require_holder(const Target& target, const std::string& account, const std::string& transfer) {
  const auto holder = database_.query_text(formatted("SELECT transfer FROM claims WHERE {}", kOfAccount),
                                           {target.location, target.table, account});
  if (holder && holder != transfer) {
    throw Error(ErrorKind::conflict,
                formatted("transfer `{}` has just claimed account {} of `{}`", *holder, account, target.table),
                "give each account of a table to one transfer only");
  }
}

void SqliteStore::take_claims(const Lease& lease, const Target& target, const std::vector<ClaimRequest>& requests) {
  under_lease(lease, [&] {
    for (const ClaimRequest& request : requests) {
      require_holder(target, request.account, request.expected_holder);
      database_.execute(formatted("DELETE FROM parts WHERE {} AND transfer <> ?4", kOfAccount),
                        {target.location, target.table, request.account, lease.transfer()});
      database_.execute(
          "INSERT INTO claims VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (location, table_name, account) DO UPDATE "
          "SET transfer = ?4, connection = ?5, start_day = CASE WHEN ?6 < claims.start_day THEN ?6 "
          "ELSE claims.start_day END",
          {target.location, target.table, request.account, lease.transfer(), request.connection,
           stored(request.start)});
    }
  });
}

std::vector<Part> SqliteStore::parts(const std::string& transfer) {
  return select_parts(database_, "transfer = ?1 AND commit_id IS NULL", transfer);
}

void SqliteStore::add_part(const Lease& lease, const Part& part) {
  under_lease(lease, [&] {
    database_.execute(
        "INSERT INTO parts VALUES (?1, ?2, NULL, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16)",
        {part.id, lease.transfer(), part.target.location, part.target.table, part.account, stored(part.days.first),
         stored(part.days.last), part.origin.definition, part.origin.run_id, stored(part.origin.fetched_at),
         stored(part.origin.fetched_on), dump(part.settled), dump(part.answered), part.rows, part.bytes,
         dump(part.diagnostics)});
  });
}

void SqliteStore::remove_parts(const std::vector<std::string>& ids) {
  if (ids.empty()) return;
  database_.transaction([&] {
    for (const auto& id : ids) database_.execute("DELETE FROM parts WHERE id = ?1", {id});
  });
}

std::map<std::string, std::vector<std::string>> SqliteStore::part_ids() {
  std::map<std::string, std::vector<std::string>> ids;
  database_.query("SELECT transfer, id FROM leases LEFT JOIN parts USING (transfer)", {}, [&](const Row& row) {
    auto& of_transfer = ids[row.text(0)];
    if (!row.is_null(1)) of_transfer.push_back(row.text(1));
  });
  return ids;
}

void SqliteStore::begin_commit(const Lease& lease, const PendingCommit& commit) {
  under_lease(lease, [&] {
    for (const auto& account : commit.dropped_accounts) require_holder(commit.target, account, lease.transfer());
    for (const Part& part : commit.parts) {
      require_holder(commit.target, part.account, lease.transfer());
      database_.execute("UPDATE parts SET commit_id = ?2, run_id = ?3 WHERE id = ?1",
                        {part.id, commit.id, part.origin.run_id});
    }
    database_.execute("INSERT INTO pending_commits VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (id) DO NOTHING",
                      {commit.id, lease.transfer(), commit.target.location, commit.target.table,
                       commit.whole_accounts ? 1 : 0, dump(commit.dropped_accounts)});
  });
}

std::vector<PendingCommit> SqliteStore::pending_commits(const Target& target) {
  std::vector<PendingCommit> commits;
  database_.query(
      "SELECT id, transfer, whole_accounts, dropped_accounts FROM pending_commits "
      "WHERE location = ?1 AND table_name = ?2",
      {target.location, target.table}, [&](const Row& row) {
        commits.push_back({.id = row.text(0),
                           .transfer = row.text(1),
                           .target = target,
                           .parts = select_parts(database_, "commit_id = ?1", row.text(0)),
                           .whole_accounts = row.integer(2) != 0,
                           .dropped_accounts = Json::parse(row.text(3))});
      });
  return commits;
}

void SqliteStore::overlay(const Target& target, const std::string& account, const Span& span) {
  const auto [first, last] = span.days;
  const Parameters days{target.location, target.table, account, stored(first), stored(last)};
  // Keep what sticks out after the new span, cut what sticks out before it, and drop what is left between.
  database_.execute(formatted("INSERT INTO spans SELECT location, table_name, account, ?5 + 1, last_day, definition, "
                              "run_id, fetched_at, fetched_on, settled, emptied FROM spans "
                              "WHERE {} AND first_day <= ?5 AND last_day > ?5",
                              kOfAccount),
                    days);
  database_.execute(
      formatted("UPDATE spans SET last_day = ?4 - 1 WHERE {} AND first_day < ?4 AND last_day >= ?4", kOfAccount),
      {target.location, target.table, account, stored(first)});
  database_.execute(formatted("DELETE FROM spans WHERE {} AND first_day BETWEEN ?4 AND ?5", kOfAccount), days);
  database_.execute(
      "INSERT INTO spans VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
      {target.location, target.table, account, stored(first), stored(last), span.origin.definition, span.origin.run_id,
       stored(span.origin.fetched_at), stored(span.origin.fetched_on), span.settled ? 1 : 0, span.emptied ? 1 : 0});
}

void SqliteStore::confirm_commit(const PendingCommit& commit, const std::map<std::string, std::vector<Span>>& spans) {
  const auto& [location, table] = commit.target;
  const std::string forget_spans = formatted("DELETE FROM spans WHERE {}", kOfAccount);
  database_.transaction([&] {
    if (database_.execute("DELETE FROM pending_commits WHERE id = ?1", {commit.id}) == 0) return;
    database_.execute("DELETE FROM parts WHERE commit_id = ?1", {commit.id});
    for (const auto& account : commit.dropped_accounts) {
      database_.execute(forget_spans, {location, table, account});
      database_.execute(formatted("DELETE FROM claims WHERE {}", kOfAccount), {location, table, account});
    }
    for (const auto& [account, added] : spans) {
      if (commit.whole_accounts) {
        const Day start = std::ranges::min(added, {}, &Span::days).days.first;
        database_.execute(forget_spans, {location, table, account});
        database_.execute(formatted("UPDATE claims SET start_day = ?4 WHERE {}", kOfAccount),
                          {location, table, account, stored(start)});
      }
      for (const Span& span : added) overlay(commit.target, account, span);
    }
    database_.execute(
        "INSERT INTO last_commits VALUES (?1, ?2, ?3) ON CONFLICT (location, table_name) DO UPDATE SET commit_id = ?3",
        {location, table, commit.id});
  });
}

void SqliteStore::abandon_commit(const std::string& id) {
  database_.transaction([&] {
    database_.execute("UPDATE parts SET commit_id = NULL WHERE commit_id = ?1", {id});
    database_.execute("DELETE FROM pending_commits WHERE id = ?1", {id});
  });
}

std::optional<std::string> SqliteStore::last_commit(const Target& target) {
  return files_.reader().query_text("SELECT commit_id FROM last_commits WHERE location = ?1 AND table_name = ?2",
                                    {target.location, target.table});
}

void SqliteStore::void_coverage(const Target& target, const std::string& last_commit) {
  database_.transaction([&] {
    if (database_.execute("DELETE FROM last_commits WHERE location = ?1 AND table_name = ?2 AND commit_id = ?3",
                          {target.location, target.table, last_commit}) > 0) {
      database_.execute("DELETE FROM spans WHERE location = ?1 AND table_name = ?2", {target.location, target.table});
    }
  });
}

}  // namespace millrace::state
