#include "http/fair_slots.h"

#include "base/clock.h"

namespace millrace::http {

FairSlots::Slot FairSlots::acquire(const std::stop_token& stop) {
  throw_if_stopped(stop);
  std::unique_lock lock(mutex_);
  if (free_ > 0) {
    --free_;
    return Slot(this);
  }
  Waiter waiter;
  const auto place = queue_.insert(queue_.end(), &waiter);
  if (!waiter.turn.wait(lock, stop, [&] { return waiter.served; })) {
    queue_.erase(place);
    throw_if_stopped(stop);
  }
  return Slot(this);
}

std::size_t FairSlots::waiting() const {
  const std::scoped_lock lock(mutex_);
  return queue_.size();
}

void FairSlots::release() {
  const std::scoped_lock lock(mutex_);
  if (queue_.empty()) {
    ++free_;
    return;
  }
  queue_.front()->served = true;
  queue_.front()->turn.notify_one();
  queue_.pop_front();
}

}  // namespace millrace::http
