#pragma once

#include <optional>
#include <stop_token>

#include "base/dates.h"

namespace millrace {

// All reading of time and all waiting goes through this, so tests never really wait. Thread-safe.
class Clock {
 public:
  virtual ~Clock() = default;

  [[nodiscard]] virtual Instant now() const = 0;
  // Throws Error(cancelled) as soon as a stop is requested.
  virtual void sleep_until(Instant wake, const std::stop_token& stop) = 0;

  void sleep_for(Duration duration, const std::stop_token& stop) { sleep_until(now() + duration, stop); }
};

// Real time, optionally shifted so that it starts at a given instant.
class SystemClock final : public Clock {
 public:
  explicit SystemClock(std::optional<Instant> start = std::nullopt);

  [[nodiscard]] Instant now() const override;
  void sleep_until(Instant wake, const std::stop_token& stop) override;

 private:
  Duration shift_{};
};

// Throws Error(cancelled) if a stop was requested.
void throw_if_stopped(const std::stop_token& stop);

}  // namespace millrace
