#include "sandbox/meta/server/gateway.h"

#include <algorithm>

#include "sandbox/kit/faulty_replies.h"
#include "sandbox/meta/graph/refusal.h"

namespace millrace::sandbox::meta {
namespace {

bool asks_for(const Request& request, const std::string& field) {
  auto fields = request.param("fields");
  std::ranges::replace_if(fields, [](char letter) { return std::string_view("[]{}\" ").contains(letter); }, ',');
  return (',' + fields + ',').contains(',' + field + ',');
}

bool replaces_answer(const Fault& fault, const Request& request) {
  if (const auto* retired = std::get_if<RetiredField>(&fault)) return asks_for(request, retired->name);
  if (const auto* throttle = std::get_if<Throttle>(&fault)) return throttle->whole_app || !request.account.empty();
  if (std::holds_alternative<PermissionDenied>(fault)) return !request.account.empty();
  return std::holds_alternative<RawReply>(fault) || std::holds_alternative<HtmlPage>(fault) ||
         std::holds_alternative<DropConnection>(fault) || std::holds_alternative<GraphError>(fault) ||
         std::holds_alternative<ExpiredToken>(fault);
}

GraphError error_for(const Fault& fault, const Request& request) {
  if (std::holds_alternative<ExpiredToken>(fault)) return expired_token();
  if (std::holds_alternative<PermissionDenied>(fault)) {
    return {.status = 403,
            .code = 200,
            .message = "(#200) Ad account owner has NOT grant ads_management or ads_read permission"};
  }
  if (const auto* retired = std::get_if<RetiredField>(&fault)) {
    return request.is_insights_call() ? unknown_insights_field(retired->name) : unknown_field(retired->name, "Node");
  }
  return std::get<GraphError>(fault);
}

}  // namespace

HttpReply Gateway::reply_to(const Request& request) {
  auto reply = decide(request);
  if (faults_.take<VersionWarning>(request)) {
    reply.headers["X-Ad-Api-Version-Warning"] = "The call has been auto-upgraded, as its version has been deprecated";
  }
  if (reply.transmission == Transmission::whole) {
    if (const auto cut = faults_.take<CutBody>(request)) spoil(reply, *cut);
  }
  reply.delay = options_.latency + faults_.take<Latency>(request).value_or(Latency{}).delay;
  return reply;
}

HttpReply Gateway::decide(const Request& request) {
  if (auto refusal = blocks_.refuse(request)) return std::move(*refusal);
  if (auto reply = replacement(request)) return std::move(*reply);
  HttpReply reply;
  try {
    if (request.is_login_call()) return login_.answer(request);
    login_.authenticate(request);
    reply.body = router_.answer(request);
  } catch (const Refusal& refusal) {
    reply = reply_for(refusal.error());
  }
  reply.headers = usage_headers(request, faults_.take<Usage>(request).value_or(Usage{}));
  return reply;
}

std::optional<HttpReply> Gateway::replacement(const Request& request) {
  const auto taken = faults_.take_any(request, [&](const Fault& fault) { return replaces_answer(fault, request); });
  if (!taken) return std::nullopt;
  const auto* fault = &*taken;
  if (const auto* raw = std::get_if<RawReply>(fault)) return sandbox::reply_for(*raw);
  if (const auto* html = std::get_if<HtmlPage>(fault)) return sandbox::reply_for(*html);
  if (const auto* drop = std::get_if<DropConnection>(fault)) return sandbox::reply_for(*drop);
  if (const auto* throttle = std::get_if<Throttle>(fault)) return blocks_.start(request, *throttle);
  return reply_for(error_for(*fault, request));
}

}  // namespace millrace::sandbox::meta
