#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <stop_token>

#include "base/dates.h"

namespace millrace::app {

// A count of events that threads can wait on without missing one.
class Pulse {
 public:
  void beat() {
    const std::scoped_lock lock(mutex_);
    ++count_;
    changed_.notify_all();
  }

  // Returns the count once it differs from `seen`, the patience is spent in real time, or a stop is requested.
  std::uint64_t wait(std::uint64_t seen, Duration patience, const std::stop_token& stop) const {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, patience, [&] { return count_ != seen; });
    return count_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  std::uint64_t count_ = 0;
};

}  // namespace millrace::app
