#include "base/clock.h"

#include <condition_variable>
#include <mutex>

#include "base/error.h"

namespace millrace {

SystemClock::SystemClock(std::optional<Instant> start) {
  if (start) shift_ = *start - SystemClock::now();
}

Instant SystemClock::now() const {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now()) + shift_;
}

void SystemClock::sleep_until(Instant wake, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_until(lock, stop, wake - shift_, [] { return false; });
  throw_if_stopped(stop);
}

void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Error(ErrorKind::cancelled, "cancelled");
}

}  // namespace millrace
