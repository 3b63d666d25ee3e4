#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "sandbox/kit/faults.h"

namespace millrace::sandbox {

// The faults that are switched on. `Fault` is a variant; `Request` has an `account` and an `endpoint`. Thread-safe.
template <typename Fault, typename Request>
class FaultBoard {
 public:
  FaultId add(Fault fault, BasicMatch<Request> match) {
    const std::scoped_lock lock(mutex_);
    entries_.push_back({.fault = std::move(fault), .match = std::move(match)});
    return static_cast<FaultId>(entries_.size() - 1);
  }

  void clear(FaultId id) {
    const std::scoped_lock lock(mutex_);
    entries_.at(static_cast<std::size_t>(id)).match.times = 0;
  }

  void clear_all() {
    const std::scoped_lock lock(mutex_);
    for (auto& entry : entries_) entry.match.times = 0;
  }

  [[nodiscard]] int times_applied(FaultId id) const {
    const std::scoped_lock lock(mutex_);
    return entries_.at(static_cast<std::size_t>(id)).applied;
  }

  // The first fault that `can_affect` the request and is due. It counts as applied.
  template <typename Predicate>
  std::optional<Fault> take_any(const Request& request, const Predicate& can_affect) {
    const std::scoped_lock lock(mutex_);
    for (auto& entry : entries_) {
      if (entry.applied >= entry.match.times || !can_affect(entry.fault) || !matches(entry.match, request)) continue;
      if (entry.spared < entry.match.skip) {
        ++entry.spared;
        continue;
      }
      ++entry.applied;
      return entry.fault;
    }
    return std::nullopt;
  }

  template <typename Kind, typename Predicate>
  std::optional<Kind> take(const Request& request, const Predicate& can_affect) {
    const auto fault = take_any(request, [&](const Fault& candidate) {
      const auto* kind = std::get_if<Kind>(&candidate);
      return kind != nullptr && can_affect(*kind);
    });
    return fault ? std::optional(std::get<Kind>(*fault)) : std::nullopt;
  }

  template <typename Kind>
  std::optional<Kind> take(const Request& request) {
    return take<Kind>(request, [](const Kind&) { return true; });
  }

 private:
  struct Entry {
    Fault fault;
    BasicMatch<Request> match;
    int spared = 0;
    int applied = 0;
  };

  static bool matches(const BasicMatch<Request>& match, const Request& request) {
    return (match.account.empty() || match.account == request.account) &&
           (!match.endpoint || *match.endpoint == request.endpoint) && (!match.when || match.when(request));
  }

  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace millrace::sandbox
