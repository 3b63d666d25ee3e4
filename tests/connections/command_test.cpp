#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "../cli/process.h"
#include "app/pasted_text.h"
#include "model/json.h"
#include "stage.h"

namespace millrace::testing {
namespace {

// The keyboard and screen of a user, for a program's standard input.
class Terminal {
 public:
  Terminal() { EXPECT_EQ(unlockpt(keyboard_), 0); }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { close(keyboard_); }

  [[nodiscard]] Launch launch() const { return {.input = ptsname(keyboard_)}; }
  void type(const std::string& text) const { EXPECT_EQ(write(keyboard_, text.data(), text.size()), std::ssize(text)); }

  [[nodiscard]] bool echoes() const {
    termios modes{};
    tcgetattr(keyboard_, &modes);
    return (modes.c_lflag & ECHO) != 0;
  }

  [[nodiscard]] std::string screen() const {
    std::string text(4096, '\0');
    text.resize(static_cast<std::size_t>(std::max(ssize_t{0}, read(keyboard_, text.data(), text.size()))));
    return text;
  }

 private:
  int keyboard_ = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
};

std::string once_it_says(const Process& process, const std::string& words) {
  for (int tries = 0; tries < 6000 && !process.err().contains(words); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_THAT(process.err(), HasSubstr(words));
  return process.err();
}

// Where the browser lands, after the address that the program shows.
std::string landing_of(const Process& process) {
  const std::string text = once_it_says(process, "returns to");
  const auto start = text.find("http://");
  return consent_at(text.substr(start, text.find('\n', start) - start));
}

class ConnectCommand : public ::testing::Test, protected Stage {
 protected:
  ConnectCommand() {
    client_secret.clear();
    define();
  }

  Outcome with_input(const std::string& text, const Words& arguments) {
    inputs_.write("in", text);
    return Process(*this, arguments, {}, {.input = inputs_.path() / "in"}).wait();
  }

 private:
  TempDir inputs_;
};

TEST_F(ConnectCommand, TheBrowserReturnsToLoopbackPastStrayRequests) {
  Process connect(*this, {"connect", "meta", "--port", "0", "--json"});
  const std::string landing = landing_of(connect);
  const std::string origin = landing.substr(0, landing.find("/oauth"));
  EXPECT_EQ(visit(origin + "/favicon.ico").status, 404);
  EXPECT_EQ(visit(origin + "/oauth/callback?code=c&state=guess").status, 400);
  EXPECT_EQ(visit(origin + "/oauth/callback?error=access_denied").status, 400);
  EXPECT_THAT(run_millrace(*this, {"connect", "meta", "--port", origin.substr(origin.rfind(':') + 1)}).err,
              HasSubstr("cannot listen on port"));
  EXPECT_THAT(visit(landing).body, HasSubstr("is connected"));

  const Outcome outcome = connect.wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json result = Json::parse(outcome.out);
  EXPECT_EQ(result["accounts"], 2);
  EXPECT_EQ(result["credentials"]["expires_at"], "2026-05-09T06:00:00Z");
  EXPECT_EQ(run_millrace(*this, {"sync"}).status, 0);
}

TEST_F(ConnectCommand, ASyncLearnsWhenATokenInTheFileExpiresButDoesNotWaitForThat) {
  meta_keys += ", access_token: " + meta.issue_token(clock.now() + Days(3));
  define();
  const sandbox::Latency silence{std::chrono::hours(1)};
  meta.add_fault(silence, {.endpoint = meta::Endpoint::debug_token});
  EXPECT_EQ(run_millrace(*this, {"sync", "t"}).status, 0);

  pass_days(2);
  meta.clear_faults();
  meta.add_fault(silence, {.endpoint = meta::Endpoint::insights});
  Process sync(*this, {"sync", "t"});
  for (int tries = 0; tries < 6000 && !status("meta").expires_at; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  kill(sync.id(), SIGTERM);
  EXPECT_THAT(sync.wait().err, HasSubstr("expires at 2026-03-13"));
}

TEST_F(ConnectCommand, OnADesktopTheAddressGoesToTheBrowser) {
  // The only program on the path, and no browser.
  const TempDir programs;
  programs.write("xdg-open", "#!/bin/sh\necho \"opened $1\" >> /proc/$PPID/fd/2\n");
  std::filesystem::permissions(programs.path() / "xdg-open", std::filesystem::perms::owner_all);
  const Terminal terminal;
  Process connect(*this, {"connect", "meta", "--port", "0"}, {"DISPLAY=:0", "PATH=" + programs.path().string()},
                  terminal.launch());
  once_it_says(connect, "opened " + meta.url() + "/v27.0/dialog/oauth?");
  kill(connect.id(), SIGTERM);
  EXPECT_THAT(connect.wait().err, HasSubstr("cancelled"));
}

TEST_F(ConnectCommand, ARefusalOrSilenceEndsIt) {
  meta.set_consent(meta::Consent::declines);
  Process declined(*this, {"connect", "meta", "--port", "0"});
  EXPECT_THAT(visit(landing_of(declined)).body, HasSubstr("Nothing was connected"));
  const Outcome outcome = declined.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("access_denied"));
  EXPECT_THAT(run_millrace(*this, {"connect", "meta", "--port", "0", "--timeout", "1"}).err,
              HasSubstr("not finished in time"));
  EXPECT_THAT(run_millrace(*this, {"connect", "meta", "--paste"}).err, HasSubstr("no address or code"));
}

TEST_F(ConnectCommand, WithoutABrowserTheAddressIsPastedUnseenAndASlipIsForgiven) {
  const Terminal terminal;
  Process connect(*this, {"connect", "meta", "--paste"}, {}, terminal.launch());
  const std::string landing = landing_of(connect);
  terminal.type(landing.substr(0, landing.size() - 10) + "\n");
  once_it_says(connect, "cut short");
  terminal.type("\n" + landing + "\n");
  EXPECT_THAT(connect.wait().out, HasSubstr("can read 2 accounts"));
  EXPECT_THAT(terminal.screen(), Not(HasSubstr("code=")));
}

TEST_F(ConnectCommand, WithAPublicUrlItWaitsForTheServer) {
  public_url = "https://millrace.example";
  define();
  Process connect(*this, {"connect", "meta"});
  const std::string landing = landing_of(connect);
  EXPECT_THAT(landing, ::testing::StartsWith("https://millrace.example/oauth/callback?"));
  const std::string state = landing.substr(landing.find("state=") + 6, 43);
  EXPECT_EQ(failure_in(app::finish_authorisation(*workspace(), app::read_pasted_callback(landing, state), {})), kWorks);
  EXPECT_THAT(connect.wait().out, HasSubstr("Connect again before 2026-05-09"));

  const Json link = Json::parse(run_millrace(*this, {"connect", "meta", "--link", "--days", "2", "--json"}).out);
  EXPECT_THAT(link["expires_at"].get<std::string>(), ::testing::StartsWith("2026-03-12T06:0"));
  const std::string url = link["url"];
  EXPECT_TRUE(app::inspect_link(*workspace(), url.substr(url.rfind('/') + 1)));
}

TEST_F(ConnectCommand, ATerminalDoesNotShowTheTokenAndIsPutBackEvenAfterCtrlC) {
  const Terminal terminal;
  Process interrupted(*this, {"connect", "meta", "--token"}, {}, terminal.launch());
  once_it_says(interrupted, "Paste");
  EXPECT_FALSE(terminal.echoes());
  kill(interrupted.id(), SIGINT);
  EXPECT_EQ(interrupted.wait().status, 1);
  EXPECT_TRUE(terminal.echoes());

  Process connect(*this, {"connect", "meta", "--token"}, {}, terminal.launch());
  once_it_says(connect, "Paste");
  terminal.type(meta.token() + "\n");
  EXPECT_EQ(connect.wait().status, 0);
  expect_none_of({meta.token()}, terminal.screen());
}

TEST_F(ConnectCommand, ATokenComesFromStandardInputAndNeverFromTheCommandLine) {
  meta_keys = "app_secret: " + kAppSecret;
  define();
  for (const Words& arguments :
       {Words{"connect", "meta", meta.token()}, Words{"connect", "meta", "--token", meta.token()},
        Words{"connect", "meta", "--token=" + meta.token()}}) {
    const Outcome outcome = run_millrace(*this, arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("never a token"), Not(HasSubstr(meta.token()))));
  }
  EXPECT_THAT(run_millrace(*this, {"connect", "meta"}).err, HasSubstr("the token is empty"));
  EXPECT_THAT(Process(*this, {"connect", "meta"}, {}, {.input = "/dev/zero"}).wait().err, HasSubstr("longer than"));
  EXPECT_EQ(with_input("\"Bearer " + meta.token() + "\"\r\n", {"connect", "meta"}).status, 0);
  EXPECT_EQ(use("meta"), kWorks);

  EXPECT_THAT(run_millrace(*this, {"disconnect", "meta", "mta"}).err, HasSubstr("did you mean `meta`?"));
  EXPECT_THAT(run_millrace(*this, {"disconnect", "meta"}).out, HasSubstr("Forgot"));
  EXPECT_THAT(run_millrace(*this, {"test", "meta"}).err, HasSubstr("run `millrace connect meta`"));
}

TEST_F(ConnectCommand, AnEchoedSecretIsInNoOutputAndNoFile) {
  const std::string token = meta.token();
  const std::string echo = formatted("{} {} {}", token, kAppSecret, token.substr(0, token.size() - 3));
  std::string printed;
  const auto run_all = [&] {
    for (const Outcome& outcome :
         {with_input(token, {"connect", "meta", "--token", "--json"}), run_millrace(*this, {"test", "meta"}),
          run_millrace(*this, {"sync"}), run_millrace(*this, {"runs", "--json"})}) {
      printed += outcome.out + outcome.err;
    }
  };
  run_all();
  for (const int code : {190, 200, 100}) {
    meta.clear_faults();
    meta.add_fault(meta::GraphError{.code = code, .message = echo});
    run_all();
  }
  EXPECT_THAT(printed, HasSubstr("[redacted]"));
  expect_none_of({token, kAppSecret}, printed + stored_bytes());
}

}  // namespace
}  // namespace millrace::testing
