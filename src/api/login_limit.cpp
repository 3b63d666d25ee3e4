#include "api/login_limit.h"

#include "api/refusal.h"
#include "base/format.h"

namespace millrace::api {
namespace {

using std::chrono::seconds;

struct Allowance {
  int guesses;
  seconds each_returns_after;

  [[nodiscard]] Duration wait(Instant whole_at, Instant now) const {
    return whole_at - now - ((guesses - 1) * each_returns_after);
  }
  void spend(Instant& whole_at, Instant now) const { whole_at = std::max(whole_at, now) + each_returns_after; }
};

constexpr Allowance kOwn{5, seconds(60)};
constexpr Allowance kCommon{20, seconds(6)};

}  // namespace

void LoginLimit::spend(const Guesser& guesser) {
  const std::scoped_lock lock(mutex_);
  const Instant now = clock_.now();
  std::erase_if(whole_at_, [&](const auto& entry) { return entry.second <= now; });
  Instant& own = whole_at_[guesser.key];
  const Duration wait =
      std::max(kOwn.wait(own, now), guesser.is_known ? Duration() : kCommon.wait(common_whole_at_, now));
  if (wait > Duration()) {
    const auto count = std::chrono::ceil<seconds>(wait).count();
    throw Refusal(Reason::too_many_attempts, "there were too many wrong passwords",
                  formatted("try again in {}, or run `millrace reset-password`", count_of(count, "second")), {},
                  {{"Retry-After", std::to_string(count)}});
  }
  kOwn.spend(own, now);
  if (!guesser.is_known) kCommon.spend(common_whole_at_, now);
}

void LoginLimit::refund(const Guesser& guesser) {
  const std::scoped_lock lock(mutex_);
  whole_at_[guesser.key] -= kOwn.each_returns_after;
  if (!guesser.is_known) common_whole_at_ -= kCommon.each_returns_after;
}

}  // namespace millrace::api
