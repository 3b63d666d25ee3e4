#pragma once

#include <optional>
#include <string>

#include "base/dates.h"

namespace millrace {

// Waits that a platform has imposed, shared by every process of the workspace. Thread-safe, and cheap enough to ask
// before each request. A scope is any text that names a quota, such as a connection or one of its accounts.
class QuotaLedger {
 public:
  virtual ~QuotaLedger() = default;

  // Never shortens a block.
  virtual void block(const std::string& scope, Instant until) = 0;
  // May be in the past.
  virtual std::optional<Instant> blocked_until(const std::string& scope) = 0;
};

}  // namespace millrace
