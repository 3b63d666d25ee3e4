#include "api/authentication.h"
#include "api/replies.h"
#include "api/routes/answers.h"
#include "app/controls.h"
#include "app/views.h"
#include "base/format.h"

namespace millrace::api {
namespace {

constexpr auto kShortestGap = std::chrono::milliseconds(200);
// A command-line sync tells the server nothing, so it has to look.
constexpr auto kLongestGap = std::chrono::seconds(1);
// Proxies close a connection that stays silent.
constexpr auto kLongestSilence = std::chrono::seconds(15);

// A whole state, so that a client that reconnects has missed nothing.
struct Event {
  std::string_view name;
  Json data;
  bool is_last = false;
};

using Look = std::function<Event(const app::Scheduler&)>;

// Ends with an Error when the server stops or the caller's pass is revoked.
void send_changes(Shared& server, const Request& request, const Look& look, const Send& send) {
  SystemClock real_time;
  const Instant end = real_time.now() + kStreamTime;
  Instant last_sent;
  std::string shown;
  for (std::uint64_t seen = 0; real_time.now() < end;) {
    authenticate(server.passes, request);
    const Event event = look(server.scheduler);
    std::string text = formatted("event: {}\ndata: {}\n\n", event.name, dump(event.data));
    if (text == std::exchange(shown, text)) text = real_time.now() - last_sent < kLongestSilence ? "" : ":\n\n";
    if (!send(text) || event.is_last) return;
    if (!text.empty()) last_sent = real_time.now();
    real_time.sleep_for(kShortestGap, server.stopping);
    seen = server.scheduler.wait_for_change(seen, kLongestGap, server.stopping);
  }
}

Reply event_stream(const Call& call, const Look& look) {
  Shared& server = call.server;
  const auto stream = [&server, request = call.request, look, place = server.streams.take()](const Send& send) {
    try {
      send_changes(server, request, look, send);
    } catch (const std::exception& exception) {
      const Refusal refusal = as_refusal(exception);
      if (refusal.reason == Reason::internal) server.log.write("stream", to_diagnostic(refusal));
    }
  };
  return {.type = "text/event-stream", .headers = {{"X-Accel-Buffering", "no"}}, .stream = stream};
}

Run named_run(const Call& call) {
  return or_not_found([&] { return app::find_run(call.workspace, call.names.front()); });
}

}  // namespace

Reply list_runs(Call& call) {
  const RunPage page = call.workspace.state().history().page({.transfer = call.query.text("transfer"),
                                                              .status = call.query.keyword<RunStatus>("status"),
                                                              .cursor = page_cursor(call.query),
                                                              .limit = page_size(call.query)});
  return json_reply(app::view(page));
}

Reply show_run(Call& call) {
  return json_reply(named_run(call));
}

Reply cancel_run(Call& call) {
  const std::string id = named_run(call).id;
  return json_reply({{"cancelled", app::cancel_run(call.workspace, id) ? Names{id} : Names()}});
}

Reply stream_run(Call& call) {
  return event_stream(call, [id = named_run(call).id](const app::Scheduler& scheduler) {
    const auto progress = scheduler.progress(id);
    if (!progress) throw Refusal(Reason::not_found, "the run is no longer kept", {});
    const bool has_ended = progress->run.has_ended();
    return Event{has_ended ? "end" : "progress", app::view(*progress), has_ended};
  });
}

Reply show_activity(Call& call) {
  return paged(call.query, call.server.scheduler.active_runs(),
               [](const app::RunProgress& run) { return app::view(run); });
}

Reply stream_activity(Call& call) {
  return event_stream(
      call, [](const app::Scheduler& scheduler) { return Event{"activity", app::view(scheduler.active_runs())}; });
}

}  // namespace millrace::api
