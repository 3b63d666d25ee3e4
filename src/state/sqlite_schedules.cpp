#include "state/sqlite_schedules.h"

#include "base/format.h"
#include "state/stored_values.h"

namespace millrace::state {
namespace {

constexpr std::string_view kJob =
    "run_id, transfer, table_keys, intent, from_day, to_day, type, scheduled_for, queued_at, consent, gave_way, "
    "crashes";

}  // namespace

void SqliteSchedules::atomically(const std::function<void()>& work) {
  files_.writer().transaction(work);
}

std::vector<Standing> SqliteSchedules::select_standings(const std::string& clauses, Parameters parameters) {
  std::vector<Standing> found;
  files_.reader().query(
      "SELECT transfer, fingerprint, schedule, next_due, missing_since, paused_at, pause_reason, strikes, setup "
      "FROM standings " +
          clauses,
      parameters, [&](const Row& row) {
        found.push_back({.transfer = row.text(0),
                         .identity = row.text(1),
                         .schedule = row.text(2),
                         .next_due = optional_instant_at(row, 3),
                         .missing_since = optional_instant_at(row, 4),
                         .strikes = static_cast<int>(row.integer(7)),
                         .setup = row.text(8)});
        if (!row.is_null(5)) found.back().pause = {instant_at(row, 5), diagnostic_at(row, 6)};
      });
  return found;
}

Standing SqliteSchedules::standing(const std::string& transfer) {
  const auto found = select_standings("WHERE transfer = ?1", {transfer});
  return found.empty() ? Standing{.transfer = transfer} : found.front();
}

std::vector<Standing> SqliteSchedules::standings() {
  return select_standings("ORDER BY transfer", {});
}

std::vector<Standing> SqliteSchedules::due(Instant now) {
  return select_standings("WHERE paused_at IS NULL AND missing_since IS NULL AND next_due <= ?1 ORDER BY next_due",
                          {stored(now)});
}

void SqliteSchedules::save(const Standing& standing) {
  const auto& pause = standing.pause;
  files_.writer().execute(
      "INSERT INTO standings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (transfer) DO UPDATE SET "
      "fingerprint = ?2, schedule = ?3, next_due = ?4, missing_since = ?5, paused_at = ?6, pause_reason = ?7, "
      "strikes = ?8, setup = ?9",
      {standing.transfer, standing.identity, standing.schedule, stored(standing.next_due),
       stored(standing.missing_since), pause ? stored(pause->since) : Parameter(),
       pause ? stored(pause->reason) : Parameter(), standing.strikes, standing.setup});
}

void SqliteSchedules::forget(const std::string& transfer) {
  files_.writer().execute("DELETE FROM standings WHERE transfer = ?1", {transfer});
}

std::vector<Job> SqliteSchedules::jobs(const std::string& transfer) {
  std::vector<Job> found;
  files_.reader().query(
      formatted("SELECT {} FROM jobs WHERE {} ORDER BY sequence", kJob, transfer.empty() ? "?1 = ''" : "transfer = ?1"),
      {transfer}, [&](const Row& row) {
        found.push_back({.run_id = row.text(0),
                         .transfer = row.text(1),
                         .tables = texts_at(row, 2),
                         .intent = intent_at(row, 3),
                         .type = keyword_at<RunType>(row, 6),
                         .scheduled_for = optional_instant_at(row, 7),
                         .queued_at = instant_at(row, 8),
                         .consent = row.text(9),
                         .gave_way = row.integer(10) != 0,
                         .crashes = static_cast<int>(row.integer(11))});
      });
  return found;
}

void SqliteSchedules::add_job(const Job& job) {
  files_.writer().execute(
      formatted("INSERT INTO jobs ({}) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)", kJob),
      {job.run_id, job.transfer, stored(job.tables), stored(job.intent.kind), stored(job.intent.from),
       stored(job.intent.to), stored(job.type), stored(job.scheduled_for), stored(job.queued_at), job.consent,
       job.gave_way ? 1 : 0, job.crashes});
}

bool SqliteSchedules::remove_job(const std::string& run_id) {
  return files_.writer().execute("DELETE FROM jobs WHERE run_id = ?1", {run_id}) > 0;
}

}  // namespace millrace::state
