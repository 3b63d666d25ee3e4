#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "sandbox/kit/http_message.h"
#include "sandbox/meta/faults.h"

namespace millrace::sandbox::meta {

// The headers in which Meta tells how much quota is used, and how long a block has left.
TextMap usage_headers(const Request& request, Usage usage, Duration wait = {});

// The throttle blocks that are running. Thread-safe.
class Blocks {
 public:
  // Returns the refusal of the request that starts it.
  HttpReply start(const Request& request, const Throttle& throttle);
  // Empty if no block covers the request.
  std::optional<HttpReply> refuse(const Request& request);
  void lift_all();

  [[nodiscard]] int refusals() const;
  void reset_refusals();

 private:
  struct Block {
    Throttle throttle;
    Instant end;
  };

  mutable std::mutex mutex_;
  std::map<std::string, Block> blocks_;  // By account; the app's has an empty key.
  int refusals_ = 0;
};

}  // namespace millrace::sandbox::meta
