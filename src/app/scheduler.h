#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/workspace.h"
#include "model/run_history.h"

namespace millrace::app {

// Something for the server's log.
struct SchedulerEvent {
  enum class Kind : std::uint8_t {
    run_started,
    run_finished,
    paused,
    resumed,
    definitions_loaded,
    definitions_broken,
    trouble,  // Of the scheduler's own, or in sending a notification. It carries on.
  };

  Kind kind = Kind::trouble;
  Diagnostic diagnostic;  // In words, with the severity to log it at.
  std::string transfer;
  std::string run_id;
  std::optional<RunSummary> run;  // For `run_finished`.
};

constexpr auto keywords(SchedulerEvent::Kind /*tag*/) {
  return std::array{"run_started",        "run_finished",       "paused", "resumed",
                    "definitions_loaded", "definitions_broken", "trouble"};
}

// Called from any of the scheduler's threads, and from several at once. It must neither throw nor call the scheduler.
using SchedulerListener = std::function<void(const SchedulerEvent&)>;

struct RunProgress {
  RunSummary run;
  std::vector<engine::TableProgress> tables;  // Only while this server runs it.
};

struct SchedulerLoad {
  int queued = 0;
  int running = 0;  // In this server.
  int workers = 0;
};

// Runs a workspace's transfers when they are due or asked for, and follows edits to its millrace.yaml. It reads the
// time from the services' clock and never sleeps on it. Every method is thread-safe, and the readers wait for no run.
class Scheduler {
 public:
  // Starts nothing. Throws Error(definition) if millrace.yaml has mistakes, and Error(conflict) if the workspace has a
  // scheduler already, in any process.
  Scheduler(const std::filesystem::path& folder, const Services& services, SchedulerListener listener);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();  // Stops.

  // From now on a thread calls `tick` every second, and whenever a run ends or is asked for. Others send
  // notifications and learn when tokens expire.
  void start();
  // Interrupts the runs and waits for them. They carry on at the next start, and what is queued stays queued.
  void stop();

  // One round: looks at the file, queues what is due, and starts what fits. Failures become events.
  void tick();
  // Ticks until nothing runs and nothing more can start.
  void run_until_idle();

  // With the last good definitions. Keep the pointer for as long as anything from it is used.
  [[nodiscard]] std::shared_ptr<Workspace> workspace() const;
  // What is wrong with millrace.yaml as it is now; empty if `workspace` reflects it.
  [[nodiscard]] Diagnostics mistakes() const;
  // Reads millrace.yaml before it returns, for a caller who knows that the file is whole.
  void reload();

  // Queues a sync or resync of those tables (none for all), and returns the run's id: that of an equal run if one is
  // queued already. Throws Error(definition) for a wrong name or intent, and Error(conflict) if too many are waiting.
  std::string enqueue(const std::string& transfer, const std::vector<std::string>& tables, const Intent& intent);

  // Unset if there is no such run.
  [[nodiscard]] std::optional<RunProgress> progress(const std::string& run_id) const;
  // The running runs and then the queued ones, those of command-line syncs too.
  [[nodiscard]] std::vector<RunProgress> active_runs() const;
  [[nodiscard]] SchedulerLoad load() const;

  // A count that rises when a run of this server is queued, moves on or ends. Waits, in real time, until it differs
  // from `seen`, the patience is spent or a stop is requested; then returns it.
  std::uint64_t wait_for_change(std::uint64_t seen, Duration patience, const std::stop_token& stop) const;

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

// Whether any process has a scheduler for the workspace.
bool has_scheduler(const Workspace& workspace);

}  // namespace millrace::app
