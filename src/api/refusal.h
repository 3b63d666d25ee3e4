#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "api/http/message.h"
#include "base/diagnostic.h"

namespace millrace::api {

// Why a request was not served. Clients see the names, as a problem's `code`.
enum class Reason : std::uint8_t {
  bad_request,
  unauthenticated,
  forbidden,
  wrong_origin,
  not_found,
  wrong_method,
  too_slow,
  conflict,
  unconfirmed,
  stale,
  body_too_large,
  target_too_long,
  wrong_media_type,
  wrong_host,
  invalid,
  revision_needed,
  too_many_attempts,
  internal,
  upstream,
  busy,
  out_of_time,
};

constexpr auto keywords(Reason /*tag*/) {
  return std::array{"bad_request",     "unauthenticated",   "forbidden",        "wrong_origin", "not_found",
                    "wrong_method",    "too_slow",          "conflict",         "unconfirmed",  "stale",
                    "body_too_large",  "target_too_long",   "wrong_media_type", "wrong_host",   "invalid",
                    "revision_needed", "too_many_attempts", "internal",         "upstream",     "busy",
                    "out_of_time"};
}

int status_of(Reason reason);

// An Error that knows how it is answered.
class Refusal : public Error {
 public:
  Refusal(Reason why, const std::string& cause, std::string fix, Diagnostics details = {}, Fields more_headers = {})
      : Error(ErrorKind::definition, cause, std::move(fix)),
        reason(why),
        diagnostics(std::move(details)),
        headers(std::move(more_headers)) {}

  Reason reason;
  Diagnostics diagnostics;  // Mistakes in the definitions, or losses to confirm.
  Fields headers;
};

Refusal as_refusal(const std::exception& exception);
// As RFC 9457 has it.
Reply problem(const Refusal& refusal);
// For Request::fault.
Refusal refuse_unreadable(int fault);

// Looks up something that the path names, for which an unknown name is not a mistake but an absence.
auto or_not_found(const auto& look_up) {
  try {
    return look_up();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::definition) throw;
    throw Refusal(Reason::not_found, error.what(), error.fix());
  }
}

}  // namespace millrace::api
