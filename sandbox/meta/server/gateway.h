#pragma once

#include <optional>

#include "sandbox/meta/graph/quota.h"
#include "sandbox/meta/server/login.h"
#include "sandbox/meta/server/router.h"

namespace millrace::sandbox::meta {

// What stands before the router: blocks, faults that replace or spoil a reply, and credentials. Thread-safe.
class Gateway {
 public:
  Gateway(const MetaOptions& options, Router& router, Faults& faults, Blocks& blocks, Login& login)
      : options_(options), router_(router), faults_(faults), blocks_(blocks), login_(login) {}

  HttpReply reply_to(const Request& request);

 private:
  HttpReply decide(const Request& request);
  std::optional<HttpReply> replacement(const Request& request);

  const MetaOptions& options_;
  Router& router_;
  Faults& faults_;
  Blocks& blocks_;
  Login& login_;
};

}  // namespace millrace::sandbox::meta
