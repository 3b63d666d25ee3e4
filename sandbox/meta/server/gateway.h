#pragma once

#include <atomic>
#include <optional>

#include "sandbox/meta/graph/quota.h"
#include "sandbox/meta/server/router.h"

namespace millrace::sandbox::meta {

// What stands before the router: blocks, faults that replace or spoil a reply, and credentials. Thread-safe.
class Gateway {
 public:
  Gateway(const MetaOptions& options, Router& router, Faults& faults, Blocks& blocks)
      : options_(options), router_(router), faults_(faults), blocks_(blocks) {}

  HttpReply reply_to(const Request& request);
  void expire_token_at(Instant instant) { token_expiry_ = instant; }

 private:
  HttpReply decide(const Request& request);
  std::optional<HttpReply> replacement(const Request& request);
  void authenticate(const Request& request) const;

  const MetaOptions& options_;
  Router& router_;
  Faults& faults_;
  Blocks& blocks_;
  std::atomic<Instant> token_expiry_ = Instant::max();
};

}  // namespace millrace::sandbox::meta
