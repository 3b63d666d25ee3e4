#pragma once

#include <map>
#include <mutex>

#include "app/running.h"
#include "app/scheduler.h"
#include "model/schedule_store.h"

namespace millrace::app {

// Puts what the scheduler does into events. Thread-safe.
class SchedulerLog {
 public:
  SchedulerLog(SchedulerListener listener, Clock& clock) : listener_(std::move(listener)), clock_(clock) {}

  void began(const Job& job);
  void ended(const RunOutcome& outcome);
  void resumed(const std::string& transfer, std::string_view why);
  void loaded(const Definitions& definitions);
  void broken(const Diagnostics& mistakes);
  // What keeps failing is retried every second, but told only once a minute.
  void trouble(const Diagnostics& diagnostics);

  // Whatever `work` throws is trouble. Returns whether it went through.
  bool attempt(const std::function<void()>& work);

 private:
  SchedulerListener listener_;
  Clock& clock_;
  std::mutex mutex_;
  std::map<std::string, Instant> told_at_;  // By message.
};

}  // namespace millrace::app
