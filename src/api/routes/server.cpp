#include "api/pages/page.h"
#include "api/routes/answers.h"
#include "app/requests.h"
#include "app/scheduler.h"
#include "app/status.h"

namespace millrace::embedded {
extern const std::string_view openapi_json;
extern const std::string_view page_css;
extern const std::string_view setup_html;
extern const std::string_view setup_js;
}  // namespace millrace::embedded

namespace millrace::api {
namespace {

constexpr Metric kQueued{"millrace_runs_queued", "Runs that wait for a worker."};
constexpr Metric kRunning{"millrace_runs_running", "Runs under way in the server."};
constexpr Metric kWorkers{"millrace_workers", "How many runs may be under way."};
constexpr Metric kValid{"millrace_definitions_valid",
                        "0 while millrace.yaml is broken and older definitions are used."};
constexpr Metric kPaused{"millrace_transfer_paused", "1 if the transfer is paused, by the user or automatically."};
constexpr Metric kAutoPaused{"millrace_transfer_auto_paused", "1 if failures have paused the transfer."};
constexpr Metric kLastSuccess{"millrace_transfer_last_success_timestamp_seconds",
                              "When the transfer's last successful run ended; 0 if it has had none."};

void measure(Metrics& gauges, const app::TransferSummary& summary) {
  const Metrics::Labels labels{{"transfer", summary.transfer->name}};
  const auto& success = summary.runs.last_success;
  const Instant succeeded_at = success ? success->finished_at.value_or(success->started_at) : Instant();
  gauges.add(kPaused, labels, summary.pause ? 1 : 0);
  gauges.add(kAutoPaused, labels, summary.pause && summary.pause->is_automatic() ? 1 : 0);
  gauges.add(kLastSuccess, labels, std::chrono::duration<double>(succeeded_at.time_since_epoch()).count());
}

}  // namespace

// To get here, the server has to be taking requests; to get past this, its state has to be readable.
Reply show_health(Call& call) {
  try {
    call.server.passes.has_password();
  } catch (const Error& error) {
    call.server.log.write("unhealthy", to_diagnostic(error));
    throw Refusal(Reason::busy, "the state cannot be read", "see the server's log");
  }
  return {.type = "application/json", .body = "{\"status\":\"ok\"}\n"};
}

Reply show_metrics(Call& call) {
  Metrics gauges;
  const app::SchedulerLoad load = call.server.scheduler.load();
  gauges.add(kQueued, {}, load.queued);
  gauges.add(kRunning, {}, load.running);
  gauges.add(kWorkers, {}, load.workers);
  gauges.add(kValid, {}, call.server.scheduler.mistakes().empty() ? 1 : 0);
  for (const auto& summary :
       app::summaries_of(call.workspace, app::select_transfers(call.workspace.definitions(), {}))) {
    measure(gauges, summary);
  }
  return {.type = "text/plain; version=0.0.4; charset=utf-8", .body = gauges.text() + call.server.counters.text()};
}

Reply show_openapi(Call& /*call*/) {
  return {.type = "application/json", .body = std::string(embedded::openapi_json)};
}

Reply home_page(Call& /*call*/) {
  return page("Millrace is running", {},
              R"(<p>Its API is described in <a href="/api/v1/openapi.json">openapi.json</a>.</p>)");
}

Reply setup_page(Call& /*call*/) {
  return page("Choose a password", {}, embedded::setup_html);
}

Reply setup_script(Call& /*call*/) {
  return {.type = "text/javascript; charset=utf-8", .body = std::string(embedded::setup_js)};
}

Reply page_style(Call& /*call*/) {
  return {.type = "text/css; charset=utf-8", .body = std::string(embedded::page_css)};
}

}  // namespace millrace::api
