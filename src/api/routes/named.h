#pragma once

#include "api/call.h"
#include "app/lookup.h"
#include "app/workspace.h"

// The entry that a path names first. They throw Refusal if there is none.
namespace millrace::api {

inline const TransferDefinition& named_transfer(const Call& call) {
  return *or_not_found(
      [&] { return &app::look_up("transfer", call.workspace.definitions().transfers, call.names.front()); });
}

inline const ConnectionDefinition& named_connection(const Call& call) {
  return *or_not_found(
      [&] { return &app::look_up("connection", call.workspace.definitions().connections, call.names.front()); });
}

}  // namespace millrace::api
