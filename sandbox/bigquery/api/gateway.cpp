#include "sandbox/bigquery/api/gateway.h"

#include "base/format.h"
#include "base/text.h"
#include "sandbox/kit/faulty_replies.h"
#include "sandbox/kit/json_text.h"

namespace millrace::sandbox::bigquery {
namespace {

using sandbox::reply_for;

HttpReply reply_for(const ApiError& error) {
  return {.status = error.status,
          .body = make_body(formatted(
              R"({{"error":{{"code":{0},"message":{1},"errors":[{{"message":{1},"domain":"global","reason":{2}}}]}}}})",
              error.status, json_string(printable(error.message)), json_string(error.reason)))};
}

// Empty for a fault that lets the request take effect.
std::optional<HttpReply> replacement_for(const Fault& fault) {
  return std::visit(
      [](const auto& kind) -> std::optional<HttpReply> {
        if constexpr (requires { reply_for(kind); }) return reply_for(kind);
        return std::nullopt;
      },
      fault);
}

void authenticate(const Request& request, const GoogleSandbox& google) {
  constexpr std::string_view kScheme = "Bearer ";
  const auto header = entry_of(request.headers, "authorization");
  if (!header.starts_with(kScheme)) {
    throw Refusal(401, "required",
                  "Request is missing required authentication credential. Expected OAuth 2 access token.");
  }
  const auto status = google.check(header.substr(kScheme.size()), {"bigquery", "cloud-platform"});
  if (status == google::TokenStatus::invalid) {
    throw Refusal(401, "authError", "Request had invalid authentication credentials. Expected OAuth 2 access token.");
  }
  if (status == google::TokenStatus::lacks_scope) {
    throw Refusal(403, "insufficientPermissions", "Request had insufficient authentication scopes.");
  }
}

HttpReply decide(const Request& request, Faults& faults, const GoogleSandbox& google,
                 const std::function<HttpReply()>& answer) {
  if (const auto fault =
          faults.take_any(request, [](const Fault& each) { return replacement_for(each).has_value(); })) {
    return replacement_for(*fault).value();
  }
  HttpReply reply;
  try {
    authenticate(request, google);
    reply = answer();
  } catch (const Refusal& refusal) {
    reply = reply_for(ApiError{refusal.status(), refusal.reason(), refusal.what()});
  }
  const auto lost = faults.take<LoseReply>(request);
  if (!lost) return reply;
  return lost->status == 0 ? reply_for(DropConnection{}) : reply_for(ApiError{.status = lost->status});
}

}  // namespace

HttpReply pass_through_gateway(const Request& request, Faults& faults, const GoogleSandbox& google,
                               const std::function<HttpReply()>& answer) {
  auto reply = decide(request, faults, google, answer);
  if (reply.transmission == Transmission::whole) {
    if (const auto cut = faults.take<CutBody>(request)) spoil(reply, *cut);
  }
  reply.delay = faults.take<Latency>(request).value_or(Latency{}).delay;
  return reply;
}

}  // namespace millrace::sandbox::bigquery
