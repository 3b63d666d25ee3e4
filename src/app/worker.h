#pragma once

#include <atomic>
#include <expected>
#include <mutex>
#include <thread>

#include "app/running.h"
#include "model/schedule_store.h"

namespace millrace::app {

// One job, running on a thread of its own with the definitions that it started under. Destroying it waits for the run.
class Worker {
 public:
  // An error means that the run could not be begun or recorded.
  using Result = std::expected<RunOutcome, Error>;

  // Called from the run's threads.
  struct Listener {
    std::function<void(const Job&)> began;
    std::function<void()> progressed;
    std::function<void()> ended;
  };

  enum class Interruption : std::uint8_t { none, server_stops, gives_way };

  // The job's transfer must be among the workspace's.
  Worker(std::shared_ptr<Workspace> workspace, Job job, Listener listener);

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] Instant since() const { return since_; }
  [[nodiscard]] Interruption interruption() const { return interruption_; }
  [[nodiscard]] std::vector<engine::TableProgress> progress() const;
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  void interrupt(Interruption why);
  // Waits for it.
  const Result& result();

 private:
  RunOutcome perform();
  [[nodiscard]] std::optional<Diagnostic> reason_for_interruption() const;

  std::shared_ptr<Workspace> workspace_;
  Job job_;
  Listener listener_;
  Instant since_;
  std::stop_source stop_;
  std::atomic<Interruption> interruption_ = Interruption::none;
  mutable std::mutex mutex_;
  std::vector<engine::TableProgress> progress_;
  Result result_;
  std::atomic<bool> has_ended_ = false;
  std::jthread thread_;
};

}  // namespace millrace::app
