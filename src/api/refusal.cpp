#include "api/refusal.h"

#include "api/limits.h"
#include "base/format.h"
#include "model/json.h"

namespace millrace::api {
namespace {

struct Status {
  int code;
  std::string_view title;
};

// In the order of Reason.
constexpr std::array<Status, keywords(Reason{}).size()> kStatuses{{
    {400, "Bad Request"},
    {401, "Unauthorized"},
    {403, "Forbidden"},
    {403, "Forbidden"},
    {404, "Not Found"},
    {405, "Method Not Allowed"},
    {408, "Request Timeout"},
    {409, "Conflict"},
    {409, "Conflict"},
    {412, "Precondition Failed"},
    {413, "Content Too Large"},
    {414, "URI Too Long"},
    {415, "Unsupported Media Type"},
    {421, "Misdirected Request"},
    {422, "Unprocessable Content"},
    {428, "Precondition Required"},
    {429, "Too Many Requests"},
    {500, "Internal Server Error"},
    {502, "Bad Gateway"},
    {503, "Service Unavailable"},
    {504, "Gateway Timeout"},
}};

Reason reason_for(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::definition: return Reason::invalid;
    case ErrorKind::conflict: return Reason::conflict;
    case ErrorKind::storage: return Reason::internal;
    case ErrorKind::cancelled: return Reason::busy;
    default: return Reason::upstream;
  }
}

}  // namespace

int status_of(Reason reason) {
  return kStatuses.at(std::to_underlying(reason)).code;
}

Reply problem(const Refusal& refusal) {
  const Status& status = kStatuses.at(std::to_underlying(refusal.reason));
  const Json body = {{"title", status.title},    {"status", status.code}, {"code", refusal.reason},
                     {"detail", refusal.what()}, {"fix", refusal.fix()},  {"diagnostics", refusal.diagnostics}};
  return {.status = status.code, .type = "application/problem+json", .body = dump(body) + '\n'};
}

Refusal as_refusal(const std::exception& exception) {
  if (const auto* refusal = dynamic_cast<const Refusal*>(&exception)) return *refusal;
  const Error error = as_error(exception);
  Refusal refusal(reason_for(error.kind()), error.what(), error.fix());
  // Its kind tells a client whether to reconnect or to wait.
  if (refusal.reason == Reason::upstream) refusal.diagnostics = {to_diagnostic(error)};
  return refusal;
}

Refusal refuse_unreadable(int fault) {
  if (fault == status_of(Reason::body_too_large)) {
    return {Reason::body_too_large, "the body is too large", formatted("send at most {} MB", kLargestBody >> 20U)};
  }
  if (fault == status_of(Reason::target_too_long)) {
    return {Reason::target_too_long, "the address is too long", "keep it within 8 kB"};
  }
  if (fault == status_of(Reason::wrong_media_type)) {
    return {Reason::wrong_media_type, "the body is compressed", "send it as it is, with no Content-Encoding"};
  }
  if (fault == status_of(Reason::too_slow)) {
    return {Reason::too_slow, "the request took too long",
            formatted("send it within {} seconds", kRequestTime.count())};
  }
  return {Reason::bad_request, "the request is not well-formed HTTP/1.1",
          "check its framing and headers; it may have 100 headers of 8 kB each"};
}

}  // namespace millrace::api
