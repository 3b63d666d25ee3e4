#include "model/coverage.h"
#include "state/sqlite_history.h"
#include "state/stored_time.h"

namespace millrace::state {
namespace {

// The newest attempt on a table says what is owed. An older one matters only for what it fetched.
void forget_idle_attempts(Database& database) {
  database.execute(
      "DELETE FROM attempts WHERE sequence NOT IN (SELECT max(sequence) FROM attempts GROUP BY transfer, location, "
      "table_name) AND run_id NOT IN (SELECT run_id FROM parts) AND NOT EXISTS (SELECT 1 FROM spans WHERE "
      "spans.location = attempts.location AND spans.table_name = attempts.table_name AND spans.run_id = "
      "attempts.run_id)");
}

// Each run leaves a span of its own in every account. Merged, they keep the origin of the one with the latest days.
void merge_old_spans(Database& database, const Target& target, Instant oldest) {
  struct Stretch {
    std::string account;
    std::string definition;
    DayRange days;
    Day last_start;
  };
  std::vector<Stretch> stretches;
  database.query(
      "SELECT account, definition, first_day, last_day FROM spans WHERE location = ?1 AND table_name = ?2 AND "
      "settled = 1 AND emptied = 0 AND fetched_at < ?3 AND run_id NOT IN (SELECT run_id FROM attempts) "
      "ORDER BY account, first_day",
      {target.location, target.table, stored(oldest)}, [&](const Row& row) {
        Stretch span{row.text(0), row.text(1), {day_at(row, 2), day_at(row, 3)}, day_at(row, 2)};
        if (!stretches.empty() && stretches.back().account == span.account &&
            stretches.back().definition == span.definition && stretches.back().days.last + Days(1) == span.days.first) {
          span.days.first = stretches.back().days.first;
          stretches.pop_back();
        }
        stretches.push_back(std::move(span));
      });
  for (const auto& [account, definition, days, last_start] : stretches) {
    if (days.first == last_start) continue;
    const Parameters parameters{target.location, target.table, account, stored(days.first), stored(last_start)};
    database.execute(
        "DELETE FROM spans WHERE location = ?1 AND table_name = ?2 AND account = ?3 AND first_day >= ?4 AND first_day "
        "< ?5",
        parameters);
    database.execute(
        "UPDATE spans SET first_day = ?4 WHERE location = ?1 AND table_name = ?2 AND account = ?3 AND first_day = ?5",
        parameters);
  }
}

}  // namespace

void SqliteHistory::compact(Instant oldest) {
  Database& database = files_.writer();
  database.execute("DELETE FROM quota_blocks WHERE blocked_until < ?1", {stored(oldest)});
  forget_idle_attempts(database);
  std::vector<Target> targets;
  database.query("SELECT location, table_name FROM last_commits", {},
                 [&](const Row& row) { targets.emplace_back(row.text(0), row.text(1)); });
  for (const Target& target : targets) database.transaction([&] { merge_old_spans(database, target, oldest); });
}

}  // namespace millrace::state
