#include "http/pacer.h"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>
#include <vector>

#include "failure.h"
#include "http/curl_transport.h"
#include "http/memory_ledger.h"
#include "support/fake_clock.h"

namespace millrace::http {
namespace {

using namespace std::chrono_literals;

void await_waiters(const FairSlots& slots, std::size_t count) {
  while (slots.waiting() < count) std::this_thread::yield();
}

TEST(FairSlots, ServesInOrderOfArrivalEvenIfTheHolderAsksAgainAtOnce) {
  FairSlots slots(1);
  std::vector<int> order;
  auto held = slots.acquire({});
  std::vector<std::jthread> threads;
  for (int index = 0; index < 5; ++index) {
    threads.emplace_back([&, index] {
      const auto slot = slots.acquire({});
      order.push_back(index);
    });
    await_waiters(slots, threads.size());
  }
  held.reset();
  held = slots.acquire({});
  EXPECT_THAT(order, ::testing::ElementsAre(0, 1, 2, 3, 4));
}

TEST(FairSlots, ACancelledWaiterLeavesTheQueueAndCostsNoSlot) {
  FairSlots slots(2);
  const auto first = slots.acquire({});
  auto second = slots.acquire({});
  std::string failure;
  {
    const std::jthread waiter(
        [&](const std::stop_token& stop) { failure = testing::failure_of([&] { slots.acquire(stop); }); });
    await_waiters(slots, 1);
  }
  EXPECT_THAT(failure, testing::is_failure(ErrorKind::cancelled));
  second.reset();
  EXPECT_TRUE(slots.acquire({}));
}

// Says when it has first been asked about the account.
struct WatchedLedger final : QuotaLedger {
  MemoryLedger inner;
  std::atomic<bool> asked = false;

  void block(const std::string& scope, Instant until) override { inner.block(scope, until); }
  std::optional<Instant> blocked_until(const std::string& scope) override {
    const auto until = inner.blocked_until(scope);
    if (scope.ends_with("late")) asked = true;
    return until;
  }
};

TEST(Pacer, ABlockThatStartsWhileARequestQueuesStillHoldsItBack) {
  testing::FakeClock clock("2026-03-16T12:00:00Z");
  CurlTransport unused;
  WatchedLedger ledger;
  Pacer pacer({.connection_name = "shop", .clock = clock, .transport = unused, .quota = ledger}, 1);
  Duration patience = kQuotaPatience;
  auto held = pacer.admit("other", patience, {});
  {
    const std::jthread queued([&] { pacer.admit("late", patience, {}); });
    while (!ledger.asked) std::this_thread::yield();
    pacer.block("late", 20min);
    held.reset();
  }
  EXPECT_EQ(clock.now(), testing::instant("2026-03-16T12:20:00Z"));
}

}  // namespace
}  // namespace millrace::http
