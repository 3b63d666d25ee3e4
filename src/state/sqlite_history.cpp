#include "state/sqlite_history.h"

#include <fcntl.h>

#include <limits>
#include <map>

#include "base/file.h"
#include "base/format.h"
#include "state/stored_values.h"

namespace millrace::state {
namespace {

constexpr std::string_view kSummary =
    "id, transfer, type, status, started_at, finished_at, scheduled_for, interrupted, rows_fetched, rows_deleted, "
    "rows_inserted, api_calls, bytes_billed, errors, warnings, first_error";
constexpr int kAfterSummary = 16;
constexpr std::string_view kLastEnded =
    "transfer = ?1 AND status NOT IN ('queued', 'running') ORDER BY sequence DESC LIMIT 1";
constexpr std::string_view kLastSuccess = "transfer = ?1 AND status = 'success' ORDER BY sequence DESC LIMIT 1";

RunSummary summary_at(const Row& row) {
  return {.id = row.text(0),
          .transfer = row.text(1),
          .type = keyword_at<RunType>(row, 2),
          .status = keyword_at<RunStatus>(row, 3),
          .started_at = instant_at(row, 4),
          .finished_at = optional_instant_at(row, 5),
          .scheduled_for = optional_instant_at(row, 6),
          .interrupted = row.integer(7) != 0,
          .counts = {row.integer(8), row.integer(9), row.integer(10), row.integer(11)},
          .bytes_billed = row.integer(12),
          .errors = row.integer(13),
          .warnings = row.integer(14),
          .first_error = diagnostic_at(row, 15)};
}

// Parameter ?1 is the transfer. Leaving the test out of the text, rather than making it pass, lets an index serve it.
std::string_view of_transfer(const std::string& transfer) {
  return transfer.empty() ? "?1 = ''" : "transfer = ?1";
}

}  // namespace

void SqliteHistory::save(const Run& run) {
  const RunSummary summary = summary_of(run);
  const Counts& counts = summary.counts;
  files_.writer().execute(
      formatted("INSERT INTO runs ({}, document) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, "
                "?15, ?16, ?17) ON CONFLICT (id) DO UPDATE SET ({}, document) = (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, "
                "?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17)",
                kSummary, kSummary),
      {run.id, run.transfer, stored(run.type), stored(run.status), stored(run.started_at), stored(run.finished_at),
       stored(run.scheduled_for), run.interrupted ? 1 : 0, counts.rows_fetched, counts.rows_deleted,
       counts.rows_inserted, counts.api_calls, run.bytes_billed, summary.errors, summary.warnings,
       stored(summary.first_error), stored(run)});
}

bool SqliteHistory::leave_queue(const Run& run) {
  bool was_queued = false;
  files_.writer().transaction([&] {
    was_queued = files_.writer().execute("DELETE FROM runs WHERE id = ?1 AND status = 'queued'", {run.id}) > 0;
    if (was_queued) save(run);
  });
  return was_queued;
}

bool SqliteHistory::is_leased(const std::string& transfer) {
  return File(files_.lock_file(transfer), O_RDWR | O_CREAT).is_locked_elsewhere();
}

void SqliteHistory::bury(const std::string& id) {
  files_.writer().transaction([&] {
    std::optional<Run> run;
    files_.writer().query("SELECT document FROM runs WHERE id = ?1 AND status = 'running'", {id},
                          [&](const Row& row) { run = run_at(row, 0); });
    if (!run) return;
    run->status = RunStatus::failed;
    run->interrupted = true;
    run->diagnostics.push_back({.message = "the run was interrupted", .fix = "the next sync finishes it"});
    save(*run);
  });
}

// A run records its end before it lets go of its lease. So one that is marked as running both before and after its
// lease was seen to be free is dead.
void SqliteHistory::bury_the_dead() {
  std::vector<std::pair<std::string, std::string>> running;
  files_.reader().query("SELECT id, transfer FROM runs WHERE status = 'running'", {},
                        [&](const Row& row) { running.emplace_back(row.text(0), row.text(1)); });
  for (const auto& [id, transfer] : running) {
    if (!is_leased(transfer)) bury(id);
  }
}

std::vector<Run> SqliteHistory::whole_runs(const std::string& transfer, const std::string& id_prefix, int limit) {
  bury_the_dead();
  std::vector<Run> found;
  files_.reader().query(formatted("SELECT document FROM runs WHERE {} AND {} ORDER BY sequence DESC LIMIT ?3",
                                  of_transfer(transfer), id_prefix.empty() ? "?2 = ''" : "id BETWEEN ?2 AND ?2 || 'z'"),
                        {transfer, id_prefix, limit}, [&](const Row& row) { found.push_back(run_at(row, 0)); });
  return found;
}

RunPage SqliteHistory::page(const RunFilter& filter) {
  bury_the_dead();
  RunPage page;
  std::int64_t last = 0;
  files_.reader().query(
      formatted("SELECT {}, sequence FROM runs WHERE {} AND {} AND sequence < ?3 ORDER BY sequence DESC LIMIT ?4 + 1",
                kSummary, of_transfer(filter.transfer), filter.status ? "status = ?2" : "?2 = ''"),
      {filter.transfer, filter.status ? stored(*filter.status) : "",
       filter.cursor.value_or(std::numeric_limits<std::int64_t>::max()), filter.limit},
      [&](const Row& row) {
        if (std::cmp_equal(page.runs.size(), filter.limit)) {
          page.next_cursor = last;
        } else {
          page.runs.push_back(summary_at(row));
          last = row.integer(kAfterSummary);
        }
      });
  return page;
}

std::optional<RunSummary> SqliteHistory::first_summary(std::string_view condition, const std::string& parameter) {
  std::optional<RunSummary> found;
  files_.reader().query(formatted("SELECT {} FROM runs WHERE {}", kSummary, condition), {parameter},
                        [&](const Row& row) { found = summary_at(row); });
  return found;
}

std::optional<RunSummary> SqliteHistory::find(const std::string& id) {
  bury_the_dead();
  return first_summary("id = ?1", id);
}

std::vector<RecentRuns> SqliteHistory::recent(const std::vector<std::string>& transfers) {
  bury_the_dead();
  // Before the ended runs, so that one that ends meanwhile is not missed.
  std::map<std::string, RecentRuns> active;
  files_.reader().query(
      formatted("SELECT {} FROM runs WHERE status IN ('queued', 'running') AND ?1 IN ('', transfer) ORDER BY sequence",
                kSummary),
      {transfers.size() == 1 ? transfers.front() : ""}, [&](const Row& row) {
        const RunSummary run = summary_at(row);
        if (run.is_queued()) {
          active[run.transfer].queued.push_back(run.id);
        } else {
          active[run.transfer].running = run;
        }
      });
  std::vector<RecentRuns> found;
  found.reserve(transfers.size());
  for (const std::string& transfer : transfers) {
    RecentRuns& runs = found.emplace_back(active[transfer]);
    runs.last_ended = first_summary(kLastEnded, transfer);
    const bool is_same = !runs.last_ended || runs.last_ended->status == RunStatus::success;
    runs.last_success = is_same ? runs.last_ended : first_summary(kLastSuccess, transfer);
  }
  return found;
}

void SqliteHistory::request_cancel(const std::string& id) {
  files_.writer().execute("UPDATE runs SET cancel_requested = 1 WHERE id = ?1", {id});
}

bool SqliteHistory::is_cancel_requested(const std::string& id) {
  return files_.reader().query_text("SELECT cancel_requested FROM runs WHERE id = ?1", {id}) == "1";
}

void SqliteHistory::give_up_resyncs(const std::string& transfer) {
  files_.writer().execute("UPDATE attempts SET owed = 0 WHERE transfer = ?1", {transfer});
}

std::vector<std::string> SqliteHistory::transfers() {
  std::vector<std::string> names;
  files_.reader().query("SELECT DISTINCT transfer FROM runs", {},
                        [&](const Row& row) { names.push_back(row.text(0)); });
  return names;
}

void SqliteHistory::prune(const std::string& transfer, Instant oldest, int count, bool keep_latest) {
  files_.writer().execute(
      formatted(
          "DELETE FROM runs WHERE sequence IN (SELECT sequence FROM runs WHERE transfer = ?1 AND (started_at < ?2 "
          "OR sequence <= (SELECT sequence FROM runs WHERE transfer = ?1 ORDER BY sequence DESC LIMIT 1 OFFSET ?3))) "
          "AND status NOT IN ('queued', 'running') AND id NOT IN (SELECT run_id FROM jobs) "
          "AND (?4 = 0 OR sequence NOT IN (SELECT sequence FROM runs WHERE {}) "
          "AND sequence NOT IN (SELECT sequence FROM runs WHERE {}))",
          kLastEnded, kLastSuccess),
      {transfer, stored(oldest), count, keep_latest ? 1 : 0});
}

}  // namespace millrace::state
