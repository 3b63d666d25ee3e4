#pragma once

#include <optional>
#include <string>

#include "http/transport.h"
#include "http/verdict.h"
#include "sources/kit/json.h"

namespace millrace::meta_ads {

// An error as the Graph API states it, in a reply or for a failed job.
struct GraphError {
  int code = 0;
  int subcode = 0;
  std::string message;
  bool is_transient = false;
};

// Goes by the codes, since the HTTP status misleads. Empty for a code that means nothing to us.
std::optional<http::Refusal> classify(const GraphError& error);

// A reply is an answer only if `is_answer` says so of its body, and neither that nor its status is an error.
http::Verdict judge(const http::Response& response, kit::Json body, bool is_answer);

// Missing or unreadable is 0.
int code_in(kit::Json value);

}  // namespace millrace::meta_ads
