#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>

namespace millrace::http {

// A semaphore that serves in order of arrival, so that a thread which gives a slot back cannot take it straight again.
class FairSlots {
  struct Release {
    void operator()(FairSlots* slots) const { slots->release(); }
  };

 public:
  using Slot = std::unique_ptr<FairSlots, Release>;

  explicit FairSlots(int count) : free_(count) {}

  // Throws Error(cancelled) as soon as a stop is requested.
  Slot acquire(const std::stop_token& stop);
  [[nodiscard]] std::size_t waiting() const;

 private:
  struct Waiter {
    std::condition_variable_any turn;
    bool served = false;
  };

  void release();

  mutable std::mutex mutex_;
  int free_;  // Above zero only while nobody waits.
  std::list<Waiter*> queue_;
};

}  // namespace millrace::http
