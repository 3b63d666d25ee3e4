#include "sources/meta_ads/insights_job.h"

#include "base/format.h"
#include "sources/kit/report_job.h"
#include "sources/meta_ads/accounts.h"
#include "sources/meta_ads/graph_replies.h"

namespace millrace::meta_ads {
namespace {

using kit::Json;

constexpr int kMostSubmissions = 3;
constexpr Duration kThrottledJobWait = std::chrono::minutes(1);  // A failed job states no wait of its own.

std::expected<std::string, Error> submit(GraphApi& api, const Caller& caller, const InsightsRequest& request) {
  std::string id;
  const auto outcome = api.read_object(caller,
                                       {.method = http::Method::post,
                                        .url = formatted("act_{}/insights", caller.account),
                                        .parameters = request.parameters()},
                                       "report_run_id", [&](Json body) { id = body["report_run_id"].text(); });
  if (!outcome) return std::unexpected(outcome.error());
  // It becomes part of an address.
  if (!is_object_id(id)) throw Error(ErrorKind::bad_data, "Meta gave a report job no usable id", "run again later");
  return id;
}

// Empty unless the job has ended badly.
std::optional<http::Refusal> failure_in(Json job) {
  const std::string status = job["async_status"].text();
  if (status != "Job Failed" && status != "Job Skipped") return std::nullopt;
  const GraphError error{.code = code_in(job["error_code"]),
                         .subcode = code_in(job["error_subcode"]),
                         .message = job["error_message"].text()};
  return classify(error).value_or(http::Refusal{
      .cause = formatted("Meta's status for it is `{}`", status), .fix = "run again later", .said = error.message});
}

kit::JobProgress poll(GraphApi& api, const Caller& caller, const std::string& id,
                      std::optional<http::Refusal>& failure) {
  kit::JobProgress progress;
  const auto outcome = api.read_object(caller, {.url = id}, "async_status", [&](Json job) {
    failure = failure_in(job);
    progress.percent = job["async_percent_completion"].number().value_or(0);
    // Either sign can come before the other, while the rows are not yet whole.
    progress.ended = failure || (job["async_status"].text() == "Job Completed" && progress.percent >= 100);
  });
  if (outcome) return progress;
  failure = {.kind = ErrorKind::too_large, .cause = outcome.error().what(), .fix = outcome.error().fix()};
  return {.ended = true};
}

}  // namespace

std::expected<std::string, Error> run_job(GraphApi& api, const SourceContext& context, const Caller& caller,
                                          const InsightsRequest& request) {
  const std::string name = formatted("the report of account {} for {}", caller.account, to_text(request.days));
  for (int submissions = 1;; ++submissions) {
    auto id = submit(api, caller, request);
    if (!id) return id;
    std::optional<http::Refusal> failure;
    if (!kit::await_job([&] { return poll(api, caller, *id, failure); }, name, context, caller.stop)) {
      return std::unexpected(Error(ErrorKind::transient, formatted("Meta never finished {}", name),
                                   "run again later, or select fewer fields or breakdowns"));
    }
    if (!failure) return id;

    if (failure->kind == ErrorKind::throttled)
      api.client().hold(caller.account, failure->scope, kThrottledJobWait * submissions);
    const bool may_pass = failure->kind == ErrorKind::transient || failure->kind == ErrorKind::throttled;
    if (may_pass && submissions < kMostSubmissions) continue;
    // Jobs that keep failing with no reason given are usually too large.
    if (failure->kind == ErrorKind::transient) failure->kind = ErrorKind::too_large;
    failure->cause = formatted("{} failed: {}", name, failure->cause);
    if (failure->kind != ErrorKind::too_large) throw api.client().to_error(*failure);
    return std::unexpected(api.client().to_error(*failure));
  }
}

}  // namespace millrace::meta_ads
