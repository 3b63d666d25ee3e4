#include "http/client.h"

#include <gmock/gmock.h>

#include <deque>
#include <optional>
#include <vector>

#include "failure.h"
#include "http/memory_ledger.h"
#include "support/fake_clock.h"

namespace millrace::http {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using testing::failure_of;
using ::testing::Ge;
using ::testing::HasSubstr;
using testing::is_failure;
using ::testing::IsEmpty;
using ::testing::Le;
using ::testing::Not;

constexpr int kLostConnection = 0;

// Plays its replies in order, and repeats the last.
struct ScriptedTransport final : Transport {
  std::deque<Response> replies{{.status = 200}};
  std::vector<Request> sent;

  void send(const Request& request, Response& response, const std::stop_token& /*stop*/) override {
    sent.push_back(request);
    response = replies.front();
    if (replies.size() > 1) replies.pop_front();
    if (response.status == kLostConnection) throw Error(ErrorKind::transient, "lost " + response.body);
  }
};

class ClientTest : public ::testing::Test {
 protected:
  void send(const std::string& account = "1") {
    Response response;
    client.send({.request = {.url = "http://127.0.0.1/x"},
                 .account = account,
                 .stop = stop.get_token(),
                 .judge = [this](const Response& reply) { return judge(reply); },
                 .on_send = [this] { ++counted; }},
                response);
  }

  [[nodiscard]] Verdict judge(const Response& reply) const {
    if (reply.status == 200) return {.usage = usage};
    Refusal refusal = refusal_by_status(reply.status);
    refusal.said = reply.body;
    refusal.scope = scope;
    return {.refusal = refusal, .wait = stated_wait};
  }

  std::string failure() {
    return failure_of([this] { send(); });
  }
  [[nodiscard]] Duration elapsed() const { return clock.now() - start; }

  Instant start = testing::instant("2026-03-16T12:00:00Z");
  testing::FakeClock clock{start};
  ScriptedTransport transport;
  MemoryLedger ledger;
  std::vector<std::string> announced;
  std::function<void()> while_waiting = [] {};
  SourceContext context{.connection_name = "shop",
                        .clock = clock,
                        .transport = transport,
                        .quota = ledger,
                        .announce = [this](const std::string& text) {
                          announced.push_back(text);
                          while_waiting();
                        }};
  Client client{context,
                fixed_credentials(
                    {.headers = {{"Authorization", "s3cr/t"}}, .parameters = {{"proof", "p"}}, .secrets = {"s3cr/t"}}),
                1};
  std::stop_source stop;
  Usage usage;
  Duration stated_wait{};
  QuotaScope scope = QuotaScope::account;
  int counted = 0;
};

TEST_F(ClientTest, RetriesTransientFaultsAndSignsEachTryOnce) {
  transport.replies = {{.status = 503}, {.status = kLostConnection}, {.status = 200}};
  send();
  EXPECT_EQ(counted, 3);
  EXPECT_EQ(transport.sent.back().headers, (Pairs{{"Authorization", "s3cr/t"}}));
  EXPECT_EQ(transport.sent.back().parameters, (Pairs{{"proof", "p"}}));
}

TEST_F(ClientTest, GivesUpAfterFiveTriesAndAFewSeconds) {
  transport.replies = {{.status = 500}};
  EXPECT_THAT(failure(), is_failure(ErrorKind::transient, "after 5 tries"));
  EXPECT_EQ(transport.sent.size(), 5);
  EXPECT_THAT(elapsed(), AllOf(Ge(5s), Le(8s)));
}

TEST_F(ClientTest, DoesNotRetryWhatCannotWork) {
  for (const auto& [status, kind] : {std::pair{401, ErrorKind::auth},
                                     {403, ErrorKind::permission},
                                     {404, ErrorKind::definition},
                                     {302, ErrorKind::definition},
                                     {414, ErrorKind::too_large}}) {
    transport.replies = {{.status = status}};
    EXPECT_THAT(failure(), is_failure(kind, std::to_string(status)));
  }
  EXPECT_EQ(transport.sent.size(), 5);
}

TEST_F(ClientTest, ObeysRetryAfterInBothForms) {
  transport.replies = {{.status = 429, .headers = {{"retry-after", "Mon, 16 Mar 2026 12:10:00 GMT"}}},
                       {.status = 503, .headers = {{"retry-after", "90"}}},
                       {.status = 200}};
  send();
  EXPECT_EQ(elapsed(), 10min + 90s);
}

TEST_F(ClientTest, BacksOffFromAThrottleWithNoUsableWait) {
  for (const char* header : {"0", "-5", "soon", "nan", ""}) {
    start = clock.now();
    transport.replies = {{.status = 429, .headers = {{"retry-after", header}}}, {.status = 200}};
    send();
    EXPECT_THAT(elapsed(), AllOf(Ge(1s), Le(2s))) << header;
  }
}

TEST_F(ClientTest, GivesUpOnAThrottleAfterAboutAnHour) {
  transport.replies = {{.status = 429}};
  EXPECT_THAT(failure(), is_failure(ErrorKind::throttled, "65 minutes"));
  EXPECT_THAT(elapsed(), AllOf(Ge(1h), Le(kQuotaPatience)));
  EXPECT_LT(transport.sent.size(), 30);
}

TEST_F(ClientTest, RefusesAtOnceAWaitBeyondItsPatienceAndKeepsTheBlockForADayAtMost) {
  transport.replies = {{.status = 429, .headers = {{"retry-after", "1e300"}}}};
  EXPECT_THAT(failure(), is_failure(ErrorKind::throttled, "2026-03-17T12:00:00Z"));
  EXPECT_THAT(failure(), is_failure(ErrorKind::throttled));
  EXPECT_EQ(transport.sent.size(), 1);
  EXPECT_EQ(elapsed(), 0s);
}

TEST_F(ClientTest, ABlockedAccountHoldsNoSlotAndIsSeenByOtherClients) {
  transport.replies = {{.status = 429}, {.status = 200}};
  stated_wait = 20min;
  while_waiting = [&] {
    EXPECT_TRUE(Client(context, fixed_credentials({}), 1).is_blocked("1"));
    send("2");
    EXPECT_EQ(elapsed(), 0s);
  };
  send("1");
  EXPECT_THAT(announced, ElementsAre("waiting 20 minutes for the API quota of account 1"));
  EXPECT_EQ(elapsed(), 20min);
  EXPECT_FALSE(client.is_blocked("1"));
}

TEST_F(ClientTest, ABlockedConnectionBlocksEveryAccount) {
  transport.replies = {{.status = 429}, {.status = 200}};
  stated_wait = 5min;
  scope = QuotaScope::connection;
  while_waiting = [&] { EXPECT_TRUE(client.is_blocked("2")); };
  send("1");
  EXPECT_THAT(announced, ElementsAre(HasSubstr("connection `shop`")));
}

TEST_F(ClientTest, AStopEndsAWait) {
  transport.replies = {{.status = 429}};
  stated_wait = 20min;
  while_waiting = [&] { stop.request_stop(); };
  EXPECT_THAT(failure(), is_failure(ErrorKind::cancelled));
  EXPECT_EQ(elapsed(), 0s);
}

TEST_F(ClientTest, SlowsDownAsUsageNearsTheLimitAndRecovers) {
  const auto gap_at = [&](double percent) {
    usage = {.account_percent = percent};
    send();
    start = clock.now();
    send();
    return elapsed();
  };
  EXPECT_EQ(gap_at(75), 0s);
  EXPECT_THAT(gap_at(80), AllOf(Ge(100ms), Le(1s)));
  EXPECT_THAT(announced, IsEmpty());
  EXPECT_EQ(gap_at(250), 10s);
  EXPECT_THAT(announced, ElementsAre(HasSubstr("slowing down")));
  EXPECT_EQ(gap_at(10), 0s);
}

TEST_F(ClientTest, OnlyTheConnectionsUsageSlowsOtherAccounts) {
  usage = {.account_percent = 100};
  send("1");
  usage = {.connection_percent = 100};
  send("2");
  EXPECT_EQ(elapsed(), 0s);
  send("3");
  EXPECT_EQ(elapsed(), 10s);
}

TEST_F(ClientTest, RedactsEchoedSecretsWhereverTheyFall) {
  for (const std::string& echo :
       {std::string("bad s3cr/t, s3cr/t"), std::string("?key=s3cr%2Ft"), std::string(396, 'x') + "s3cr/t"}) {
    for (const int status : {401, kLostConnection}) {
      transport.replies = {{.status = status, .body = echo}};
      EXPECT_THAT(failure(), AllOf(HasSubstr(echo.substr(0, 4)), Not(HasSubstr("s3c"))));
    }
  }
}

TEST(SecretSetting, TrimsBlanksAndRefusesControlCharacters) {
  EXPECT_EQ(secret_setting({{"token", {" abc\r\n"}}}, "token"), "abc");
  EXPECT_EQ(secret_setting({}, "token"), "");
  EXPECT_THAT(failure_of([] { secret_setting({{"token", {"abc\r\nX: y"}}}, "token"); }),
              AllOf(is_failure(ErrorKind::auth, "`token`"), Not(HasSubstr("abc"))));
}

}  // namespace
}  // namespace millrace::http
