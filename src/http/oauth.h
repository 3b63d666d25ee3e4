#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/clock.h"
#include "http/transport.h"
#include "http/verdict.h"

namespace millrace::http {

// What a token endpoint gave, or what a user pasted.
struct Tokens {
  std::string access_token;
  std::string refresh_token;          // Empty if there is none.
  std::optional<Instant> expires_at;  // Of the access token. Unset if it never does, or nobody said.
  std::optional<Instant> refresh_expires_at;
  std::optional<std::vector<std::string>> scopes;  // Unset if nobody said.
};

struct TokenRequest {
  Request request;                   // Usually a POST whose `parameters` are the grant's form.
  std::vector<std::string> secrets;  // All that it carries, and that no message may repeat.
  std::string remedy;                // The fix for a grant that is refused.
  // The server may replace the grant, so a stop waits for a reply that is under way: it holds the only copy.
  bool spends_grant = false;
  // For a server with errors of its own kind. Unset, or giving nothing, leaves them to RFC 6749.
  std::function<std::optional<Refusal>(const Response&)> explain;
};

// Asks a token endpoint, and retries what is transient. Throws Error, with no secret in it: auth if the grant is
// refused, definition if the app is, and transient or throttled for an outage.
Tokens request_tokens(const TokenRequest& request, Transport& transport, Clock& clock, const std::stop_token& stop);

}  // namespace millrace::http
