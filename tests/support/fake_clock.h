#pragma once

#include <atomic>
#include <string_view>

#include "base/clock.h"

namespace millrace::testing {

inline Day day(std::string_view text) {
  return parse_day(text).value();
}

inline Instant instant(std::string_view text) {
  return parse_instant(text).value();
}

// Stands still until it is set or slept on; sleeping moves it forward at once.
class FakeClock final : public Clock {
 public:
  explicit FakeClock(Instant start) : now_(start) {}
  explicit FakeClock(std::string_view start) : now_(instant(start)) {}

  [[nodiscard]] Instant now() const override { return now_; }

  void sleep_until(Instant wake, const std::stop_token& stop) override {
    throw_if_stopped(stop);
    Instant seen = now_;
    while (seen < wake && !now_.compare_exchange_weak(seen, wake)) {
    }
  }

  void set(Instant now) { now_ = now; }
  void advance(Duration duration) { sleep_for(duration, {}); }

 private:
  std::atomic<Instant> now_;
};

}  // namespace millrace::testing
