#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace millrace::sandbox {

// The requests that a sandbox got, and a callback on each. `Request` has an int `status`. Thread-safe.
template <typename Request>
class RequestLog {
 public:
  using Callback = std::function<void(const Request&)>;

  explicit RequestLog(bool keeps_entries) : keeps_entries_(keeps_entries) {}

  // Logs the request, then runs the callback with no lock held. Returns a ticket for `set_status`.
  std::size_t add(const Request& request) {
    std::unique_lock lock(mutex_);
    const auto ticket = cleared_ + entries_.size();
    if (keeps_entries_) entries_.push_back(request);
    const auto callback = callback_;
    lock.unlock();
    if (callback) (*callback)(request);
    return ticket;
  }

  void set_status(std::size_t ticket, int status) {
    const std::scoped_lock lock(mutex_);
    if (keeps_entries_ && ticket >= cleared_) entries_.at(ticket - cleared_).status = status;
  }

  [[nodiscard]] std::vector<Request> entries() const {
    const std::scoped_lock lock(mutex_);
    return entries_;
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    cleared_ += entries_.size();
    entries_.clear();
  }

  void set_callback(Callback callback) {
    const std::scoped_lock lock(mutex_);
    callback_ = callback ? std::make_shared<Callback>(std::move(callback)) : nullptr;
  }

 private:
  bool keeps_entries_;
  mutable std::mutex mutex_;
  std::vector<Request> entries_;
  std::size_t cleared_ = 0;
  std::shared_ptr<Callback> callback_;  // Shared, so that it may replace itself while it runs.
};

}  // namespace millrace::sandbox
