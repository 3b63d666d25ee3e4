#include "http/pacer.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/text.h"

namespace millrace::http {
namespace {

using namespace std::chrono_literals;

constexpr double kSlowFromPercent = 75;
constexpr Duration kGapAtLimit = 10s;  // Slower than the smallest hourly allowances refill.
constexpr Duration kWorthAnnouncing = 3s;

// Gentle at first, steep near the limit.
Duration gap_for(double percent) {
  if (!(percent > kSlowFromPercent)) return {};
  const double nearness = std::min(1.0, (percent - kSlowFromPercent) / (100 - kSlowFromPercent));
  return std::chrono::ceil<Duration>(kGapAtLimit * nearness * nearness);
}

std::string in_words(Duration wait) {
  if (wait < 2min) return count_of(std::chrono::round<std::chrono::seconds>(wait).count(), "second");
  return count_of(std::chrono::round<std::chrono::minutes>(wait).count(), "minute");
}

}  // namespace

FairSlots::Slot Pacer::admit(const std::string& account, Duration& patience, const std::stop_token& stop) {
  while (true) {
    wait_out(longest_block(account), patience, stop);
    auto slot = slots_.acquire(stop);
    if (is_blocked(account)) continue;  // The request that held the slot may just have been refused.
    const Duration early = take_turn(account);
    if (early == Duration()) return slot;
    slot.reset();
    context_.clock.sleep_for(early, stop);
  }
}

void Pacer::observe(const std::string& account, Usage usage) {
  set_pace({}, usage.connection_percent);
  if (!account.empty()) set_pace(account, usage.account_percent);
}

void Pacer::block(const std::string& account, Duration wait) {
  context_.quota.block(ledger_scope(account), context_.clock.now() + wait);
}

bool Pacer::is_blocked(const std::string& account) const {
  return longest_block(account).until > context_.clock.now();
}

std::string Pacer::ledger_scope(const std::string& account) const {
  return formatted("{}/{}", context_.connection_name, account);
}

std::string Pacer::describe(const std::string& account) const {
  if (account.empty()) return formatted("connection `{}`", context_.connection_name);
  return formatted("account {}", account);
}

Pacer::Block Pacer::longest_block(const std::string& account) const {
  const auto block_of = [&](const std::string& owner) {
    return Block{.until = context_.quota.blocked_until(ledger_scope(owner)).value_or(Instant()), .account = owner};
  };
  return std::ranges::max({block_of({}), block_of(account)}, {}, &Block::until);
}

void Pacer::wait_out(const Block& block, Duration& patience, const std::stop_token& stop) {
  const Duration wait = block.until - context_.clock.now();
  if (wait <= Duration()) return;
  if (wait > patience) {
    throw Error(ErrorKind::throttled,
                formatted("the API quota of {} is spent, and a request waits at most {} for it",
                          describe(block.account), in_words(kQuotaPatience)),
                formatted("run again after {}; the next sync fetches what this one left out",
                          to_text(std::chrono::ceil<std::chrono::seconds>(block.until))));
  }
  patience -= wait;
  std::unique_lock lock(mutex_);
  // Requests in flight together are refused together, and one notice will do for them all.
  const Instant announced = std::exchange(paces_[block.account].announced_until, block.until);
  lock.unlock();
  if (wait > kWorthAnnouncing && block.until > announced + kWorthAnnouncing) {
    context_.announce(formatted("waiting {} for the API quota of {}", in_words(wait), describe(block.account)));
  }
  context_.clock.sleep_until(block.until, stop);
}

Duration Pacer::take_turn(const std::string& account) {
  const std::scoped_lock lock(mutex_);
  Pace& shared = paces_[{}];
  Pace& own = paces_[account];
  const Instant now = context_.clock.now();
  // Never more than one gap, even if the clock was set back.
  const auto rest_of_gap = [&](const Pace& pace) { return std::min(pace.gap, pace.last_sent + pace.gap - now); };
  const Duration early = std::max({Duration(), rest_of_gap(shared), rest_of_gap(own)});
  if (early == Duration()) shared.last_sent = own.last_sent = now;
  return early;
}

void Pacer::set_pace(const std::string& account, double percent) {
  const Duration gap = gap_for(percent);
  std::unique_lock lock(mutex_);
  const Duration before = std::exchange(paces_[account].gap, gap);
  lock.unlock();
  if (gap > kWorthAnnouncing && before <= kWorthAnnouncing && !is_blocked(account)) {
    context_.announce(formatted("slowing down: {} has used {:.0f}% of its API quota", describe(account), percent));
  }
}

}  // namespace millrace::http
