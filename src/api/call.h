#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "api/input.h"
#include "api/limits.h"
#include "api/log.h"
#include "api/login_limit.h"
#include "api/metrics.h"
#include "api/rationing.h"
#include "api/refusal.h"
#include "app/passes.h"

namespace millrace::app {
class Scheduler;
class Workspace;
}  // namespace millrace::app

namespace millrace::api {

// What all requests share. All of it is thread-safe.
struct Shared {
  app::Scheduler& scheduler;
  app::Passes& passes;
  Log& log;
  Metrics& counters;
  LoginLimit login_limit;
  std::string host;
  std::string local_url;
  std::stop_token stopping;
  Places streams{kMostStreams, "event streams"};
  Places slow_calls{kMostSlowCalls, "calls to platforms and warehouses"};
  QueryTurns query_turns;
};

// A request that has passed the guards, as its route sees it.
struct Call {
  Shared& server;
  app::Workspace& workspace;  // One reading of the definitions, for the whole call.
  const Request& request;
  std::optional<Pass> caller;  // Unset on a route that anyone may use.
  Names names;                 // What stood in the path's `{}`, in order.
  Input query;
  Input body;
  std::stop_token stop;
};

}  // namespace millrace::api
