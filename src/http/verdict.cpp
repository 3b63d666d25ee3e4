#include "http/verdict.h"

#include "base/format.h"

namespace millrace::http {

Refusal refusal_by_status(int status) {
  const auto refusal = [&](ErrorKind kind, std::string_view cause, const char* fix) {
    return Refusal{.kind = kind,
                   .cause = formatted("{} (HTTP {})", cause, status),
                   .fix = fix,
                   .scope = QuotaScope::connection,
                   .timed_out = status == 408 || status == 504};
  };
  switch (status) {
    case 401: return refusal(ErrorKind::auth, "the credentials were refused", kReplaceCredentials);
    case 403: return refusal(ErrorKind::permission, "access was refused", "check what the credentials may read");
    case 408:
    case 504: return refusal(ErrorKind::transient, "the request timed out", "run again later");
    case 413:
    case 414: return refusal(ErrorKind::too_large, "the request is too long", "use fewer fields or filter values");
    case 429: return refusal(ErrorKind::throttled, "there were too many requests", "run again later");
    default: break;
  }
  switch (status / 100) {
    case 2:
      return refusal(ErrorKind::transient, "the reply is cut off, or is not the data that was asked for",
                     "run again later; if it lasts, check `base_url` and any proxy in between");
    case 3: return refusal(ErrorKind::definition, "the reply is a redirect, which is not followed", "check `base_url`");
    case 4: return refusal(ErrorKind::definition, "the request was refused", "check the connection's settings");
    default: return refusal(ErrorKind::transient, "the server failed", "run again later");
  }
}

}  // namespace millrace::http
