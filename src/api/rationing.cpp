#include "api/rationing.h"

#include "api/refusal.h"
#include "base/format.h"

namespace millrace::api {
namespace {

// Several times as long as a waiting writer takes between tries.
constexpr Duration kLongestRest = std::chrono::milliseconds(300);

}  // namespace

std::shared_ptr<void> Places::take() {
  if (free_-- > 0) return {nullptr, [this](void*) { ++free_; }};
  ++free_;
  throw Refusal(Reason::busy, formatted("too many {} are open", what_), "try again when one has ended", {},
                {{"Retry-After", "5"}});
}

Deadline::Deadline(Duration limit, const std::stop_token& sooner)
    : limit_(limit),
      on_sooner_(sooner, [this] { source_.request_stop(); }),
      timer_([this](const std::stop_token& ended) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, ended, limit_, [] { return false; });
        has_passed_ = !ended.stop_requested();
        source_.request_stop();
      }) {}

void Deadline::refuse_if_passed(const std::string& fix) const {
  if (!has_passed_) return;
  throw Refusal(Reason::out_of_time,
                formatted("there was no answer within {} s", std::chrono::duration<double>(limit_).count()), fix);
}

std::shared_ptr<void> QueryTurns::wait(const std::string& warehouse, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  Turn& turn = turns_[warehouse];
  freed_.wait(lock, stop, [&] { return !turn.is_taken; });
  throw_if_stopped(stop);
  turn.is_taken = true;
  const Instant start = std::max(turn.next_from, clock_.now());
  lock.unlock();

  std::shared_ptr<void> held(nullptr, [this, &turn, start](void*) {
    const std::scoped_lock ending(mutex_);
    const Instant now = clock_.now();
    turn = {.next_from = now + std::clamp(now - start, Duration(), kLongestRest)};
    freed_.notify_all();
  });
  clock_.sleep_until(start, stop);
  return held;
}

}  // namespace millrace::api
