#include <barrier>
#include <csignal>
#include <future>
#include <thread>

#include "../cli/process.h"
#include "stage.h"

namespace millrace::testing {
namespace {

using namespace std::chrono_literals;
using app::CredentialHealth;
using sandbox::HttpReply;
using sandbox::HttpRequest;
using sandbox::make_body;
using Interception = std::optional<HttpReply>;

class Refreshing : public ::testing::Test, protected Stage {
 protected:
  explicit Refreshing(const sandbox::OAuthOptions& options = {}) : Stage(options) {
    EXPECT_EQ(failure_in(sign_in("std")), kWorks);
  }

  void answer_refreshes_with(const HttpReply& reply) {
    oauth.intercept([reply](const HttpRequest& request) { return request.path == "/token" ? reply : Interception(); });
  }

  Process start_sync(const std::string& transfer) {
    return Process({folder.path(), to_text(clock.now()), transfer}, {}, {.program = STANDARD_SYNC_PROGRAM});
  }

  // What each of that many threads meets, on one source.
  std::vector<std::string> use_together(std::size_t threads) {
    const auto shared = workspace();
    std::vector<std::future<std::string>> calls(threads);
    for (auto& call : calls) {
      call =
          std::async(std::launch::async, [&] { return failure_of([&] { shared->source("std").list_accounts({}); }); });
    }
    std::vector<std::string> results;
    for (auto& call : calls) results.push_back(call.get());
    return results;
  }
};

TEST_F(Refreshing, TwoProcessesWhoseTokenExpiresOnPageThreeRefreshOnce) {
  std::barrier both_there(2, [&]() noexcept { oauth.expire_access_tokens(); });
  std::atomic<int> arrivals = 0;
  oauth.intercept([&](const HttpRequest& request) {
    if (request.path == "/api/page/3" && ++arrivals <= 2) both_there.arrive_and_wait();
    // Time for the other process to send a refresh of its own, if nothing held it back.
    if (request.path == "/token") std::this_thread::sleep_for(200ms);
    return Interception();
  });
  Process first = start_sync("a");
  Process second = start_sync("b");
  EXPECT_EQ(first.wait().status, 0);
  EXPECT_EQ(second.wait().status, 0);
  EXPECT_EQ(oauth.refreshes(), 1);
  for (const char* destination : {"default", "other"}) {
    EXPECT_THAT(sorted_rows(*workspace()->destination(destination).open(Access::read, {}),
                            "SELECT count(*) FROM standard_pages"),
                ElementsAre("5"));
  }

  pass_days(1);
  EXPECT_EQ(start_sync("a").wait().status, 0);
  EXPECT_EQ(oauth.refreshes(), 2);
}

TEST_F(Refreshing, AProcessKilledAtTheFirstUseOfANewTokenHasStoredIt) {
  pass_days(1);
  std::promise<pid_t> victim;
  oauth.intercept([id = victim.get_future().share()](const HttpRequest& request) {
    if (request.path.starts_with("/api/")) kill(id.get(), SIGKILL);
    return Interception();
  });
  Process sync = start_sync("a");
  victim.set_value(sync.id());
  EXPECT_EQ(sync.wait().status, -SIGKILL);
  oauth.intercept({});
  pass_days(1);
  EXPECT_EQ(use("std"), kWorks);
  EXPECT_EQ(oauth.refreshes(), 2);
}

TEST_F(Refreshing, ThreadsShareOneRefreshWhichComesFourMinutesEarly) {
  clock.advance(55min);
  EXPECT_EQ(use("std"), kWorks);
  EXPECT_EQ(oauth.refreshes(), 0);
  clock.advance(1min);
  EXPECT_THAT(use_together(8), ::testing::Each(kWorks));
  EXPECT_EQ(oauth.refreshes(), 1);
  oauth.expire_access_tokens();
  EXPECT_THAT(use_together(8), ::testing::Each(kWorks));
  EXPECT_EQ(oauth.refreshes(), 2);
}

TEST_F(Refreshing, ARevokedGrantIsTriedOnceAndAsksForAReconnect) {
  oauth.revoke_grants();
  EXPECT_THAT(use_together(8), ::testing::Each(is_failure(ErrorKind::auth, "run `millrace connect std`")));
  EXPECT_THAT(run_transfer("a"), AllOf(failed(), says("revoked")));
  EXPECT_EQ(oauth.refreshes(), 1);
  EXPECT_EQ(status("std").health, CredentialHealth::revoked);
  sign_in("std");
  EXPECT_THAT(run_transfer("a"), succeeded());
}

TEST_F(Refreshing, AGrantThatWasRefusedByMistakeComesBack) {
  pass_days(1);
  answer_refreshes_with({.status = 400, .body = make_body(R"({"error":"invalid_grant"})")});
  EXPECT_THAT(use("std"), is_failure(ErrorKind::auth));
  oauth.intercept({});
  clock.advance(15min);
  EXPECT_EQ(use("std"), kWorks);
  EXPECT_EQ(status("std").health, CredentialHealth::ok);
}

TEST_F(Refreshing, AnOutageIsTransientAndCostsNoGrant) {
  pass_days(1);
  const auto error = [](int status, const char* body) { return HttpReply{.status = status, .body = make_body(body)}; };
  for (const HttpReply& outage :
       {error(503, "<html>"), error(504, ""), error(429, "{}"), error(403, "<html>Blocked by the proxy"),
        error(500, R"({"error":"invalid_grant"})"), error(400, R"({"error":"temporarily_unavailable"})"),
        error(200, R"({"access_token":"cut)"), error(200, R"({"access_token":"a\nb"})"), error(200, "[]"),
        HttpReply{.status = 0, .transmission = sandbox::Transmission::none}}) {
    answer_refreshes_with(outage);
    EXPECT_THAT(use("std"), is_failure(ErrorKind::transient, "after 5 tries")) << outage.status << *outage.body;
  }
  oauth.intercept({});
  EXPECT_EQ(use("std"), kWorks);
}

TEST_F(Refreshing, ATokenThatStillLastsCarriesOnThroughAnOutage) {
  clock.advance(57min);
  answer_refreshes_with({.status = 503});
  EXPECT_THAT(run_transfer("a"), succeeded());
  EXPECT_EQ(oauth.refreshes(), 5);
}

TEST_F(Refreshing, AWrongClientSecretIsNamedAndCostsNoGrant) {
  pass_days(1);
  client_secret = "mistyped";
  define();
  EXPECT_THAT(use("std"), is_failure(ErrorKind::definition, "id and secret"));
  client_secret = oauth.options().client_secret;
  define();
  EXPECT_EQ(use("std"), kWorks);
}

TEST_F(Refreshing, AStopDuringARefreshDoesNotLoseTheNewToken) {
  pass_days(1);
  oauth.intercept([&](const HttpRequest&) {
    stop.request_stop();
    return Interception();
  });
  EXPECT_THAT(failure_of([&] { workspace()->source("std").list_accounts(stop.get_token()); }),
              is_failure(ErrorKind::cancelled));
  EXPECT_EQ(use("std"), kWorks);
  EXPECT_EQ(oauth.refreshes(), 1);
}

TEST_F(Refreshing, ARefreshNeverUndoesAReconnectOrADisconnect) {
  const auto during_refresh = [&](const std::function<void()>& event) {
    pass_days(1);
    oauth.intercept([event](const HttpRequest& request) {
      if (request.params.contains("refresh_token")) event();
      return Interception();
    });
    return use("std");
  };
  EXPECT_EQ(during_refresh([&] { sign_in("std"); }), kWorks);
  EXPECT_EQ(status("std").connected_at, clock.now());
  EXPECT_EQ(during_refresh([&] {
              oauth.revoke_grants();
              sign_in("std");
            }),
            kWorks);
  EXPECT_THAT(during_refresh([&] { app::disconnect(*workspace(), "std"); }), HasSubstr("no access token"));
}

class RefreshingWithoutRotation : public Refreshing {
 protected:
  RefreshingWithoutRotation() : Refreshing({.rotates = false, .access_life = 60s, .refresh_life = Days(9)}) {}
};

TEST_F(RefreshingWithoutRotation, TheOldRefreshTokenAndItsExpiryAreKept) {
  EXPECT_EQ(oauth.refreshes(), 0);
  for (const CredentialHealth health : {CredentialHealth::ok, CredentialHealth::expiring}) {
    pass_days(1);
    EXPECT_THAT(run_transfer("a"), succeeded());
    EXPECT_EQ(status("std").health, health);
  }
  EXPECT_EQ(oauth.refreshes(), 2);
}

}  // namespace
}  // namespace millrace::testing
