#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "base/clock.h"
#include "base/error.h"

// What keeps one caller from holding the server's threads or the warehouse. All of it is thread-safe, and goes by real
// time, since that is what others wait in.
namespace millrace::api {

class Places {
 public:
  Places(int count, std::string what) : free_(count), what_(std::move(what)) {}

  // The place is taken for as long as a copy of the result lives. Throws Refusal if none is free.
  [[nodiscard]] std::shared_ptr<void> take();

 private:
  std::atomic<int> free_;
  std::string what_;
};

// Requests a stop after a time, or when another is requested.
class Deadline {
 public:
  Deadline(Duration limit, const std::stop_token& sooner);

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

  // What `work` gives. If it fails after the time ran out, that is thrown as the cause.
  auto within(const auto& work, const std::string& fix) const {
    try {
      return work();
    } catch (const Error&) {
      refuse_if_passed(fix);
      throw;
    }
  }

 private:
  void refuse_if_passed(const std::string& fix) const;

  Duration limit_;
  std::stop_source source_;
  std::atomic<bool> has_passed_ = false;
  std::stop_callback<std::function<void()>> on_sooner_;
  std::jthread timer_;
};

// Lets one query at a time into each warehouse, with a rest between them. A reader shuts the writer out of a DuckDB
// file, and queries that overlapped or followed closely would do so for ever.
class QueryTurns {
 public:
  // The turn lasts as long as a copy of the result. Throws Error(cancelled) if stopped first.
  [[nodiscard]] std::shared_ptr<void> wait(const std::string& warehouse, const std::stop_token& stop);

 private:
  struct Turn {
    bool is_taken = false;
    Instant next_from;
  };

  SystemClock clock_;
  std::mutex mutex_;
  std::condition_variable_any freed_;
  std::map<std::string, Turn> turns_;
};

}  // namespace millrace::api
