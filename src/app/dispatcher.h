#pragma once

#include <list>
#include <set>

#include "app/definitions_watch.h"
#include "app/scheduler_log.h"
#include "app/worker.h"

namespace millrace::app {

// Hands queued jobs to workers, and deals with their ends. The const methods may be called from any thread at any time;
// the others from one thread at a time.
class Dispatcher {
 public:
  Dispatcher(SchedulerLog& log, std::function<void()> on_progress, std::function<void()> on_end);

  // Lets go of the workers that have ended, and returns the outcomes of their runs.
  std::vector<RunOutcome> collect();
  // Settles the jobs whose runs are over, those that an earlier server left too.
  void settle_jobs(Workspace& workspace);
  // Does nothing if the watch has newer definitions by now, since a job may have been asked for under those.
  void start_what_fits(const std::shared_ptr<Workspace>& workspace, const DefinitionsWatch& watch);
  // A job whose run could not begin is not tried again until this is called.
  void allow_retries() { held_back_.clear(); }
  // Interrupts every run, and waits for them.
  void interrupt_all();

  [[nodiscard]] int running() const;
  [[nodiscard]] std::vector<engine::TableProgress> progress(const std::string& run_id) const;

 private:
  // Those that no worker has.
  [[nodiscard]] std::vector<Job> idle_jobs(Workspace& workspace) const;

  SchedulerLog& log_;
  Worker::Listener listener_;
  std::set<std::string> held_back_;  // Run ids.
  std::set<std::string> gave_way_;
  mutable std::mutex mutex_;  // Held to change the list, and by other threads to read it.
  std::list<Worker> workers_;
};

}  // namespace millrace::app
