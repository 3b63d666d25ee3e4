#include <latch>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "graph_client.h"

namespace millrace::sandbox::meta {
namespace {

using Server = SandboxTest;

TEST_F(Server, LogsWhatEachRequestIsAbout) {
  const TextMap params{{"level", "adset"}, {"time_range", time_range("2026-03-01", "2026-03-03")}};
  const std::string job = client.post(kShopInsights, params).body()["report_run_id"];
  client.get(job + "/insights", {{"after", "bad"}});

  const auto log = sandbox.requests();
  ASSERT_EQ(log.size(), 2);
  EXPECT_EQ(log[0].params, params);
  EXPECT_FALSE(log[0].is_data_call());
  EXPECT_EQ(log[0].status, 200);
  EXPECT_TRUE(log[1].is_data_call());
  EXPECT_EQ(log[1].account, kShop);
  EXPECT_EQ(log[1].level, "adset");
  EXPECT_EQ(log[1].days, (DayRange{day("2026-03-01"), day("2026-03-03")}));
  EXPECT_EQ(log[1].cursor, "bad");
  EXPECT_EQ(log[1].time, clock.now());
  EXPECT_EQ(log[1].status, 400);
}

TEST_F(Server, LetsACallbackChangeTheWorldBeforeTheReply) {
  sandbox.on_request([&](const Request& request) { sandbox.hide_account(request.account); });
  EXPECT_EQ(client.get(kShopInsights).error(), "100/33");
}

TEST_F(Server, ServesSixtyFourConnectionsAtOnce) {
  constexpr int kClients = 64;
  std::latch all_arrived(kClients);
  sandbox.on_request([&](const Request&) { all_arrived.arrive_and_wait(); });
  std::vector<std::jthread> clients;
  for (int index = 0; index < kClients; ++index) {
    clients.emplace_back([&] { GraphClient(sandbox.url(), sandbox.token()).get("me"); });
  }
  clients.clear();
  EXPECT_EQ(sandbox.peak_in_flight(), kClients);
}

TEST_F(Server, CountsCallsOutsideTheGraphPaths) {
  client.get("me");
  EXPECT_EQ(client.get("/_sandbox/calls").body(), (json{{"calls", 1}, {"peak_in_flight", 1}}));
  EXPECT_EQ(client.post("/_sandbox/reset").status, 200);
  EXPECT_EQ(sandbox.calls(), 0);
}

TEST_F(Server, StopsDespiteIdleConnectionsAndDelayedReplies) {
  std::optional<MetaSandbox> doomed(std::in_place, MetaOptions{}, clock);
  GraphClient idle(doomed->url(), doomed->token());
  GraphClient waiting(doomed->url(), doomed->token());
  EXPECT_EQ(idle.get("me").status, 200);

  std::latch arrived(1);
  doomed->add_fault(Latency{std::chrono::hours(1)});
  doomed->on_request([&](const Request&) { arrived.count_down(); });
  const std::jthread caller([&] { EXPECT_EQ(waiting.get("me").status, 0); });
  arrived.wait();
  doomed.reset();
}

TEST_F(Server, RefusesAPortThatIsTaken) {
  const auto port = parse_number<int>(split(sandbox.url(), ':').back()).value();
  EXPECT_THROW(MetaSandbox({.port = port}, clock), Error);
}

}  // namespace
}  // namespace millrace::sandbox::meta
