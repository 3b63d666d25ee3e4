#include "app/job_queue.h"

#include <algorithm>

#include "app/requests.h"
#include "base/format.h"
#include "base/hashing.h"
#include "engine/run_transfer.h"
#include "plan/fingerprint.h"
#include "plan/schedule_queue.h"

namespace millrace::app {
namespace {

constexpr std::size_t kMostWaitingPerTransfer = 10;

bool is_whole_sync(const Job& job) {
  return job.intent.kind == Intent::Kind::sync && job.tables.empty();
}

Run queued_run(const Job& job) {
  return {.id = job.run_id,
          .transfer = job.transfer,
          .type = job.type,
          .status = RunStatus::queued,
          .started_at = job.queued_at,
          .scheduled_for = job.scheduled_for};
}

}  // namespace

JobQueue::JobQueue(engine::Environment& environment)
    : environment_(environment),
      state_(environment.state()),
      store_(state_.schedules()),
      now_(environment.clock().now()) {}

std::vector<Job> JobQueue::waiting(const std::string& transfer) const {
  auto jobs = store_.jobs(transfer);
  std::erase_if(jobs, [&](const Job& job) {
    return state_.history().find(job.run_id).transform(&RunSummary::is_queued) != true;
  });
  return jobs;
}

Job JobQueue::new_job(const TransferDefinition& transfer, const Intent& intent) const {
  RunType type = engine::type_of_run(environment_, transfer, intent);
  if (type == RunType::initial && std::ranges::contains(store_.jobs(transfer.name), type, &Job::type)) {
    type = RunType::manual;
  }
  return {.run_id = random_uuid(), .transfer = transfer.name, .intent = intent, .type = type, .queued_at = now_};
}

void JobQueue::add(const Job& job) {
  state_.save_run(queued_run(job));
  store_.add_job(job);
}

void JobQueue::add_scheduled(const TransferDefinition& transfer, Instant slot) {
  if (std::ranges::any_of(waiting(transfer.name), is_whole_sync)) return;
  Job job = new_job(transfer, {});
  if (job.type == RunType::manual) job.type = RunType::scheduled;
  job.scheduled_for = slot;
  add(job);
}

std::string JobQueue::add_by_hand(const std::string& transfer, const std::vector<std::string>& tables,
                                  const Intent& intent) {
  const Definitions& definitions = environment_.definitions();
  const auto request = make_requests(definitions, {transfer}, tables, intent, {}).at(0);
  Job job = new_job(request.transfer, intent);
  if (request.tables.size() < request.transfer.tables.size()) {
    for (const TransferTable* table : request.tables) job.tables.push_back(table->key);
  }
  if (intent.kind == Intent::Kind::remove) job.consent = plan::fingerprint(definitions, request.transfer);

  store_.atomically([&] {
    const auto others = waiting(transfer);
    const auto equal = std::ranges::find_if(others, [&](const Job& other) {
      return !other.scheduled_for && other.crashes == 0 && other.tables == job.tables && other.intent == job.intent &&
             other.consent == job.consent;
    });
    if (equal != others.end()) {
      job = *equal;
    } else if (others.size() >= kMostWaitingPerTransfer) {
      throw Error(ErrorKind::conflict, formatted("transfer `{}` has {} runs waiting already", transfer, others.size()),
                  "wait for them, or cancel some");
    } else {
      add(job);
    }
  });
  return job.run_id;
}

// Once a run has begun on its tables, the state holds its intent, and an ordinary sync finishes just what is left of
// it.
bool JobQueue::is_owed_by_next_sync(const Job& job) const {
  const auto* transfer = find_named(environment_.definitions().transfers, job.transfer);
  return transfer != nullptr &&
         std::cmp_equal(std::ranges::count(state_.attempts(job.transfer), job.run_id, &Attempt::run_id),
                        job.tables.empty() ? transfer->tables.size() : job.tables.size());
}

void JobQueue::settle(Job job, const RunSummary& run) {
  store_.atomically([&] {
    if (!store_.remove_job(job.run_id) || !run.interrupted) return;
    if (run.status == RunStatus::failed) {
      if (!plan::may_carry_on(++job.crashes)) return;
      job.queued_at = now_;
    }
    if (is_owed_by_next_sync(job)) job.intent = {};
    job.run_id = random_uuid();
    // A slot that came while it ran needs no run of its own.
    for (const Job& other : waiting(job.transfer)) {
      if (!is_whole_sync(job) || !is_whole_sync(other) || !other.scheduled_for) continue;
      store_.remove_job(other.run_id);
      job.run_id = other.run_id;
    }
    add(job);

    Standing standing = store_.standing(job.transfer);
    if (!standing.pause && !standing.missing_since) return;
    withdraw(standing);
    store_.save(standing);
  });
}

void JobQueue::cancel_waiting(const Job& job, Diagnostics diagnostics) {
  Run run = queued_run(job);
  run.status = RunStatus::cancelled;
  run.started_at = now_;
  run.finished_at = now_;
  run.diagnostics = std::move(diagnostics);
  state_.save_run(run);
  store_.remove_job(job.run_id);
}

void JobQueue::withdraw(Standing& standing) {
  for (const Job& job : waiting(standing.transfer)) {
    if (!standing.missing_since && !job.scheduled_for) continue;
    cancel_waiting(job, {{Severity::note, standing.missing_since ? "the transfer is no longer in millrace.yaml"
                                                                 : "the transfer was paused before this run began"}});
    if (job.scheduled_for) standing.next_due = job.scheduled_for;
  }
}

bool JobQueue::cancel(const std::string& run_id) {
  bool cancelled = false;
  store_.atomically([&] {
    const auto run = state_.history().find(run_id);
    if (!run) return;
    for (const Job& job : store_.jobs(run->transfer)) {
      if (job.run_id != run_id || (run->has_ended() && !run->interrupted)) continue;
      const bool has_begun = !run->is_queued() || job.intent.kind == Intent::Kind::sync;
      if (job.type == RunType::resync && has_begun) state_.history().give_up_resyncs(job.transfer);
      if (run->is_queued()) cancel_waiting(job, {});
      store_.remove_job(run_id);
      cancelled = true;
    }
    if (run->status != RunStatus::running) return;
    state_.history().request_cancel(run_id);
    cancelled = true;
  });
  return cancelled;
}

}  // namespace millrace::app
