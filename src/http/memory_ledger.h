#pragma once

#include <algorithm>
#include <map>
#include <mutex>

#include "model/quota_ledger.h"

namespace millrace::http {

// For requests whose waits concern no other process.
class MemoryLedger final : public QuotaLedger {
 public:
  void block(const std::string& scope, Instant until) override {
    const std::scoped_lock lock(mutex_);
    blocks_[scope] = std::max(blocks_[scope], until);
  }

  std::optional<Instant> blocked_until(const std::string& scope) override {
    const std::scoped_lock lock(mutex_);
    const auto found = blocks_.find(scope);
    return found == blocks_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Instant> blocks_;
};

}  // namespace millrace::http
