#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <string>
#include <unordered_map>

#include "sandbox/kit/http_message.h"

namespace millrace::sandbox {

// Bodies by key. The key must hold all that the body depends on. Thread-safe.
class ReplyCache {
 public:
  Body find_or_make(const std::string& key, const std::function<std::string()>& make);

 private:
  static constexpr std::size_t kMaxBytes = std::size_t{4} << 30U;  // Past this, it starts afresh.

  std::mutex mutex_;
  std::unordered_map<std::string, Body> bodies_;
  std::size_t bytes_ = 0;
};

}  // namespace millrace::sandbox
