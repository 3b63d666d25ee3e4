#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <stop_token>
#include <string>

#include "http/fair_slots.h"
#include "model/platform.h"

namespace millrace::http {

// The most that one request waits for quota. Platforms count by the hour, so this outlasts a whole window.
inline constexpr std::chrono::minutes kQuotaPatience{65};

// How much of each quota a reply says is spent.
struct Usage {
  double account_percent = 0;
  double connection_percent = 0;
};

// Decides when each request of one connection may leave. An empty account means the connection itself. Thread-safe.
class Pacer {
 public:
  Pacer(SourceContext context, int concurrency) : context_(std::move(context)), slots_(concurrency) {}

  // Waits out blocks, holding no slot meanwhile, and takes the time from `patience`. Throws Error(throttled) at once
  // if a block would outlast it.
  FairSlots::Slot admit(const std::string& account, Duration& patience, const std::stop_token& stop);

  void observe(const std::string& account, Usage usage);
  void block(const std::string& account, Duration wait);
  [[nodiscard]] bool is_blocked(const std::string& account) const;

 private:
  struct Pace {
    Duration gap{};  // Between requests.
    Instant last_sent;
    Instant announced_until;
  };

  struct Block {
    Instant until;
    std::string account;
  };

  [[nodiscard]] std::string ledger_scope(const std::string& account) const;
  [[nodiscard]] std::string describe(const std::string& account) const;
  [[nodiscard]] Block longest_block(const std::string& account) const;
  void wait_out(const Block& block, Duration& patience, const std::stop_token& stop);
  // Zero if the turn is taken; otherwise how long until the next one.
  Duration take_turn(const std::string& account);
  void set_pace(const std::string& account, double percent);

  SourceContext context_;
  FairSlots slots_;
  std::mutex mutex_;
  std::map<std::string, Pace> paces_;
};

}  // namespace millrace::http
