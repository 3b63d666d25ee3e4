#include "app/dispatcher.h"

#include <algorithm>

#include "app/controls.h"
#include "app/job_queue.h"
#include "plan/schedule_queue.h"

namespace millrace::app {
namespace {

std::set<std::string> of_runs_with_status(Workspace& workspace, RunStatus status, std::string RunSummary::* field) {
  std::set<std::string> values;
  for (const RunSummary& run : workspace.state().history().all_with(status)) values.insert(run.*field);
  return values;
}

}  // namespace

Dispatcher::Dispatcher(SchedulerLog& log, std::function<void()> on_progress, std::function<void()> on_end)
    : log_(log),
      listener_{.began =
                    [this](const Job& job) {
                      log_.began(job);
                      listener_.progressed();
                    },
                .progressed = std::move(on_progress),
                .ended = std::move(on_end)} {}

std::vector<RunOutcome> Dispatcher::collect() {
  std::vector<RunOutcome> outcomes;
  for (auto next = workers_.begin(); next != workers_.end();) {
    const auto worker = next++;
    if (!worker->has_ended()) continue;
    if (const auto& result = worker->result()) {
      log_.ended(outcomes.emplace_back(*result));
      if (worker->interruption() == Worker::Interruption::gives_way) gave_way_.insert(result->run.id);
    } else {
      held_back_.insert(worker->job().run_id);
      const ErrorKind kind = result.error().kind();
      // These two only mean that a command got there first.
      if (kind != ErrorKind::conflict && kind != ErrorKind::cancelled) log_.trouble({to_diagnostic(result.error())});
    }
    // Destroyed after the lock is free, as it may be the last to hold its workspace.
    std::list<Worker> ended;
    const std::scoped_lock lock(mutex_);
    ended.splice(ended.end(), workers_, worker);
  }
  return outcomes;
}

std::vector<Job> Dispatcher::idle_jobs(Workspace& workspace) const {
  auto jobs = workspace.state().schedules().jobs("");
  for (const Worker& worker : workers_) {
    std::erase_if(jobs, [&](const Job& job) { return job.run_id == worker.job().run_id; });
  }
  return jobs;
}

void Dispatcher::settle_jobs(Workspace& workspace) {
  auto jobs = idle_jobs(workspace);
  const auto queued =
      jobs.empty() ? std::set<std::string>() : of_runs_with_status(workspace, RunStatus::queued, &RunSummary::id);
  for (Job& job : jobs) {
    if (queued.contains(job.run_id)) continue;
    const auto run = workspace.state().history().find(job.run_id);
    if (!run || !run->has_ended()) continue;
    job.gave_way = job.gave_way || gave_way_.contains(job.run_id);
    JobQueue(workspace).settle(job, *run);
    if (run->interrupted && run->status == RunStatus::failed) {
      log_.ended(conclude_run(workspace, find_run(workspace, run->id)));
    }
  }
  gave_way_.clear();
}

void Dispatcher::start_what_fits(const std::shared_ptr<Workspace>& workspace, const DefinitionsWatch& watch) {
  const auto jobs = idle_jobs(*workspace);
  if (jobs.empty() || watch.workspace() != workspace) return;
  const Definitions& definitions = workspace->definitions();
  const auto queued = of_runs_with_status(*workspace, RunStatus::queued, &RunSummary::id);
  const auto busy = of_runs_with_status(*workspace, RunStatus::running, &RunSummary::transfer);
  std::vector<plan::WaitingJob> waiting;
  for (const Job& job : jobs) {
    if (!queued.contains(job.run_id) || busy.contains(job.transfer) || held_back_.contains(job.run_id)) continue;
    // One that was asked for just as its transfer was deleted has nothing to run.
    if (const auto* transfer = find_named(definitions.transfers, job.transfer)) {
      waiting.push_back({job, transfer->schedule});
    } else {
      cancel_run(*workspace, job.run_id);
    }
  }
  std::vector<plan::RunningJob> running;
  for (const Worker& worker : workers_) {
    running.push_back({worker.job(), worker.since(), worker.interruption() != Worker::Interruption::none});
  }

  const auto moves = plan::plan_queue(waiting, running, definitions.server.workers, workspace->clock().now());
  if (moves.give_way) {
    std::next(workers_.begin(), static_cast<std::ptrdiff_t>(*moves.give_way))
        ->interrupt(Worker::Interruption::gives_way);
  }
  const std::scoped_lock lock(mutex_);
  for (const std::size_t place : moves.start) workers_.emplace_back(workspace, waiting[place].job, listener_);
}

void Dispatcher::interrupt_all() {
  for (Worker& worker : workers_) worker.interrupt(Worker::Interruption::server_stops);
  for (Worker& worker : workers_) worker.result();
}

int Dispatcher::running() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(workers_.size());
}

std::vector<engine::TableProgress> Dispatcher::progress(const std::string& run_id) const {
  const std::scoped_lock lock(mutex_);
  const auto worker = std::ranges::find_if(workers_, [&](const Worker& each) { return each.job().run_id == run_id; });
  return worker == workers_.end() ? std::vector<engine::TableProgress>() : worker->progress();
}

}  // namespace millrace::app
