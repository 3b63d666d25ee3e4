#include "sandbox/meta/graph/quota.h"

#include "base/format.h"
#include "sandbox/kit/json_text.h"
#include "sandbox/meta/graph/refusal.h"

namespace millrace::sandbox::meta {
namespace {

HttpReply throttled(const Request& request, const Throttle& throttle, Duration wait) {
  auto error = throttle.whole_app
                   ? GraphError{.code = 4, .subcode = 1504022, .message = "Application request limit reached"}
                   : GraphError{.code = 17, .subcode = 2446079, .message = "User request limit reached"};
  if (throttle.code != 0 && throttle.code != error.code) error = {.code = throttle.code, .message = "Too many calls"};
  error.is_transient = true;
  auto reply = reply_for(error);
  reply.headers =
      usage_headers(request, throttle.whole_app ? Usage{.app_percent = 100} : Usage{.account_percent = 100}, wait);
  return reply;
}

}  // namespace

TextMap usage_headers(const Request& request, Usage usage, Duration wait) {
  const auto spent = [](int percent) {
    return formatted(R"("call_count":{0},"total_cputime":{1},"total_time":{1})", percent, percent / 2);
  };
  TextMap headers{{"x-app-usage", '{' + spent(usage.app_percent) + '}'}};
  if (request.account.empty() && wait == Duration{}) return headers;

  const bool is_insights = request.is_insights_call();
  headers["x-business-use-case-usage"] = formatted(
      R"({{{}:[{{"type":"{}",{},"estimated_time_to_regain_access":{},"ads_api_access_tier":"standard_access"}}]}})",
      json_string(request.account.empty() ? "0" : request.account), is_insights ? "ads_insights" : "ads_management",
      spent(usage.account_percent), std::chrono::ceil<std::chrono::minutes>(wait).count());
  headers["x-ad-account-usage"] =
      formatted(R"({{"acc_id_util_pct":{},"reset_time_duration":{}}})", usage.account_percent,
                std::chrono::ceil<std::chrono::seconds>(wait).count());
  if (is_insights) {
    headers["x-fb-ads-insights-throttle"] =
        formatted(R"({{"app_id_util_pct":{},"acc_id_util_pct":{},"ads_api_access_tier":"standard_access"}})",
                  usage.app_percent, usage.account_percent);
  }
  return headers;
}

HttpReply Blocks::start(const Request& request, const Throttle& throttle) {
  const std::scoped_lock lock(mutex_);
  blocks_[throttle.whole_app ? "" : request.account] = {.throttle = throttle, .end = request.time + throttle.duration};
  return throttled(request, throttle, throttle.duration);
}

std::optional<HttpReply> Blocks::refuse(const Request& request) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [account, block] : blocks_) {
    if ((account.empty() || account == request.account) && request.time < block.end) {
      ++refusals_;
      return throttled(request, block.throttle, block.end - request.time);
    }
  }
  return std::nullopt;
}

void Blocks::lift_all() {
  const std::scoped_lock lock(mutex_);
  blocks_.clear();
}

int Blocks::refusals() const {
  const std::scoped_lock lock(mutex_);
  return refusals_;
}

void Blocks::reset_refusals() {
  const std::scoped_lock lock(mutex_);
  refusals_ = 0;
}

}  // namespace millrace::sandbox::meta
