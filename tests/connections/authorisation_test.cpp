#include <future>
#include <latch>

#include "app/checks.h"
#include "stage.h"

namespace millrace::testing {
namespace {

using app::CredentialHealth;

class SigningIn : public ::testing::Test, protected Stage {
 protected:
  SigningIn() {
    public_url = "https://millrace.example";
    define();
  }

  app::Authorisation begin() { return app::begin_authorisation(*workspace(), "meta", kRedirectUri); }
  app::AuthorisationEnd finish(const app::Callback& callback) {
    return app::finish_authorisation(*workspace(), callback, {});
  }

  std::string new_link() {
    const std::string start = public_url + "/connect/";
    const std::string url = app::create_link(*workspace(), "meta").url;
    EXPECT_THAT(url, ::testing::StartsWith(start));
    return url.substr(start.size());
  }

  app::Callback answer_at(const std::string& link) { return answer_to(app::redeem_link(*workspace(), link).value()); }
  bool is_live(const std::string& link) { return app::inspect_link(*workspace(), link).has_value(); }
  std::string test_warnings() { return said({.diagnostics = app::try_out(*workspace(), "meta", {}).at(0).warnings}); }
};

TEST_F(SigningIn, MetaGivesALongLivedTokenWithItsExpiryAndScopes) {
  const app::AuthorisationEnd end = sign_in("meta");
  ASSERT_EQ(failure_in(end), kWorks);
  EXPECT_EQ(end.connected->status.expires_at, clock.now() + Days(60));
  EXPECT_THAT(end.connected->status.scopes, ElementsAre("ads_read", "public_profile"));
  pass_days(50);
  EXPECT_THAT(run_transfer("t"), AllOf(succeeded(), Not(says("expires"))));
}

TEST_F(SigningIn, MetasDialogIsNotOnTheGraphHost) {
  meta_url = "https://graph.facebook.com";
  define();
  EXPECT_THAT(begin().url, ::testing::StartsWith("https://www.facebook.com/v27.0/dialog/oauth?"));
}

TEST_F(SigningIn, APastedShortLivedTokenIsSwappedAndALastingOneIsKept) {
  EXPECT_EQ(paste(meta.issue_token(clock.now() + std::chrono::hours(1))).status.expires_at, clock.now() + Days(60));
  EXPECT_EQ(paste(meta.token()).status.expires_at, std::nullopt);
}

TEST_F(SigningIn, WithoutAnAppATokenThatMayNotLookAtItselfStillConnects) {
  meta_keys = "app_secret: " + kAppSecret;
  define();
  EXPECT_EQ(paste(meta.issue_token(clock.now() + Days(3))).status.expires_at, std::nullopt);
  EXPECT_THAT(failure_of([&] { begin(); }), is_failure(ErrorKind::definition, "`app_id` and `app_secret`"));
}

TEST_F(SigningIn, TheLastWeekOfATokenIsAnnouncedInRunsAndTests) {
  sign_in("meta");
  pass_days(52);
  EXPECT_EQ(status("meta").health, CredentialHealth::ok);
  EXPECT_EQ(test_warnings(), "");
  pass_days(1);
  EXPECT_EQ(status("meta").health, CredentialHealth::expiring);
  EXPECT_THAT(test_warnings(), AllOf(HasSubstr("expires at 2026-05-09T06:00:00Z"), HasSubstr("millrace connect meta")));
  EXPECT_THAT(run_transfer("t"), AllOf(succeeded(), says("expires at 2026-05-09T06:00:00Z")));
  pass_days(7);
  EXPECT_EQ(status("meta").health, CredentialHealth::expired);
}

TEST_F(SigningIn, TestingLearnsWhenATokenInTheFileExpires) {
  meta_keys += ", access_token: " + meta.issue_token(clock.now() + Days(2));
  define();
  EXPECT_THAT(test_warnings(), AllOf(HasSubstr("expires at 2026-03-12"), HasSubstr("`access_token`")));
  EXPECT_EQ(status("meta").health, CredentialHealth::expiring);
  meta_keys = "access_token: " + meta.token();
  define();
  EXPECT_EQ(status("meta").health, CredentialHealth::ok);
}

TEST_F(SigningIn, TheExpiryOfATokenInTheFileIsAskedForOnceADayWhateverTheAnswer) {
  meta_keys += ", access_token: " + meta.issue_token(clock.now() + Days(6));
  define();
  const auto calls_after = [&](Duration time) {
    clock.advance(time);
    app::learn_expiry(*workspace(), "meta", {});
    return meta.requests().size();
  };
  meta.add_fault(sandbox::HtmlPage{503});
  EXPECT_EQ(calls_after({}), 1U);
  meta.clear_faults();
  EXPECT_EQ(calls_after(std::chrono::hours(23)), 1U);
  EXPECT_EQ(status("meta").health, CredentialHealth::ok);
  EXPECT_EQ(calls_after(std::chrono::hours(1)), 2U);
  EXPECT_EQ(calls_after({}), 2U);
  meta.add_fault(sandbox::HtmlPage{503});
  EXPECT_EQ(calls_after(Days(1)), 3U);
  EXPECT_EQ(status("meta").health, CredentialHealth::expiring);
}

TEST_F(SigningIn, ARefusalAWithheldScopeOrAWrongAppStoresNothing) {
  meta.set_consent(meta::Consent::declines);
  EXPECT_THAT(failure_in(sign_in("meta")), is_failure(ErrorKind::auth, "access_denied"));
  meta.set_consent(meta::Consent::withholds_ads);
  EXPECT_THAT(failure_in(sign_in("meta")), is_failure(ErrorKind::permission, "`ads_read` was not granted"));
  meta.set_consent(meta::Consent::agrees);
  EXPECT_THAT(failure_in(finish({begin().state, "made-up"})), is_failure(ErrorKind::auth, "millrace connect meta"));
  meta_keys += "x";
  define();
  EXPECT_THAT(failure_in(sign_in("meta")), is_failure(ErrorKind::definition, "`app_secret`"));
  EXPECT_THAT(failure_of([&] { paste(meta.token()); }), is_failure(ErrorKind::definition, "`app_secret`"));
  EXPECT_EQ(status("meta").health, CredentialHealth::missing);
}

TEST_F(SigningIn, ItResumesWhatTheExpiredTokenPaused) {
  sign_in("meta");
  pass_days(61);
  for (int runs = 0; runs < 3; ++runs) EXPECT_THAT(run_transfer("t", clock.now()), failed());
  EXPECT_THAT(sign_in("meta").connected->resumed, ElementsAre("t"));
  EXPECT_THAT(run_transfer("t"), succeeded());
}

TEST_F(SigningIn, AccountsThatTheNewUserCannotSeeAreNamed) {
  transfer_keys = "accounts: [1001, 1002]";
  define();
  meta.hide_account("1002");
  EXPECT_THAT(said({.diagnostics = paste(meta.token()).warnings}), HasSubstr("1 account of transfer `t`: 1002"));
}

TEST_F(SigningIn, AStateWorksOnceAndStrayAnswersDoNotSpendIt) {
  const app::Authorisation authorisation = begin();
  const app::Callback answer = answer_to(authorisation);
  meta.clear_requests();
  EXPECT_EQ(finish({"guess", answer.code}).connection, "");
  EXPECT_EQ(finish({answer.state}).connection, "");
  EXPECT_EQ(meta.calls(), 0);
  EXPECT_FALSE(app::outcome_of(*workspace(), authorisation));
  EXPECT_EQ(failure_in(finish(answer)), kWorks);
  EXPECT_THAT(failure_in(finish(answer)), HasSubstr("no such sign-in"));
  EXPECT_EQ(app::outcome_of(*workspace(), authorisation)->accounts, 2U);
}

TEST_F(SigningIn, ItEndsWithTimeADisconnectOrAChangeOfHost) {
  app::Callback answer = answer_to(begin());
  clock.advance(app::kAuthorisationLife);
  EXPECT_THAT(failure_in(finish(answer)), HasSubstr("no such sign-in"));

  meta.on_request([&](const meta::Request& request) {
    if (request.endpoint == meta::Endpoint::accounts) app::disconnect(*workspace(), "meta");
  });
  EXPECT_THAT(failure_in(sign_in("meta")), is_failure(ErrorKind::conflict, "disconnected"));

  answer = answer_to(begin());
  const sandbox::MetaSandbox elsewhere({}, clock);
  meta_url = elsewhere.url();
  define();
  EXPECT_THAT(failure_in(finish(answer)), is_failure(ErrorKind::conflict, "host changed"));
  EXPECT_EQ(elsewhere.calls(), 0);
  EXPECT_FALSE(app::has_stored_credentials(*workspace(), "meta"));
}

TEST_F(SigningIn, OnlyASuccessUsesUpALink) {
  const std::string link = new_link();
  EXPECT_EQ(app::inspect_link(*workspace(), link)->platform_name, "Meta Ads");
  const app::Callback scanners = answer_at(link);
  meta.set_consent(meta::Consent::withholds_ads);
  const app::AuthorisationEnd refused = finish(answer_at(link));
  EXPECT_THAT(refused.for_browser, AllOf(HasSubstr("Nothing was connected"), Not(HasSubstr("meta"))));
  meta.set_consent(meta::Consent::agrees);
  expect_none_of({link, scanners.state}, stored_bytes());

  EXPECT_THAT(finish(answer_at(link)).for_browser, AllOf(HasSubstr("is connected"), Not(HasSubstr("meta"))));
  EXPECT_EQ(use("meta"), kWorks);
  EXPECT_FALSE(is_live(link));
  EXPECT_FALSE(app::redeem_link(*workspace(), link));
  EXPECT_THAT(failure_in(finish(scanners)), is_failure(ErrorKind::conflict, "link"));
}

TEST_F(SigningIn, OfTwoWhoFinishALinkTogetherOneSucceeds) {
  const std::string link = new_link();
  const std::array answers{answer_at(link), answer_at(link)};
  std::latch both_checked(2);
  meta.on_request([&](const meta::Request& request) {
    if (request.endpoint == meta::Endpoint::accounts) both_checked.arrive_and_wait();
  });
  auto other = std::async(std::launch::async, [&] { return failure_in(finish(answers[0])); });
  const std::string mine = failure_in(finish(answers[1]));
  EXPECT_THAT((std::array{mine, other.get()}),
              ::testing::UnorderedElementsAre(kWorks, is_failure(ErrorKind::conflict)));
}

TEST_F(SigningIn, ALinkEndsWithTimeANewLinkADisconnectOrAChangeOfHost) {
  const std::vector<std::function<void()>> endings{[&] { clock.advance(app::kUsualLinkLife); }, [&] { new_link(); },
                                                   [&] { app::disconnect(*workspace(), "meta"); },
                                                   [&] {
                                                     meta_url = oauth.url();
                                                     define();
                                                   }};
  for (const auto& ending : endings) {
    const std::string link = new_link();
    EXPECT_TRUE(is_live(link));
    ending();
    EXPECT_FALSE(is_live(link));
  }
  EXPECT_THAT(failure_of([&] { app::create_link(*workspace(), "meta", Days(31)); }), HasSubstr("up to 30 days"));
  public_url.clear();
  define();
  EXPECT_THAT(failure_of([&] { new_link(); }), is_failure(ErrorKind::definition, "`public_url`"));
}

TEST_F(SigningIn, AFloodAtALinkIsBoundedAndSparesOtherSignIns) {
  const app::Callback operators = answer_to(begin());
  const std::string link = new_link();
  std::vector<app::Callback> flood(11);
  for (auto& answer : flood) answer = answer_at(link);
  EXPECT_THAT(failure_in(finish(flood[0])), HasSubstr("no such sign-in"));
  EXPECT_EQ(failure_in(finish(flood[1])), kWorks);
  EXPECT_EQ(failure_in(finish(operators)), kWorks);
}

TEST(StandardSignIn, ADeclarationIsEnoughWithEitherKindOfClientAuthentication) {
  for (const bool basic : {false, true}) {
    Stage stage({.basic_auth = basic});
    EXPECT_EQ(failure_in(stage.sign_in("std")), kWorks);
    stage.pass_days(1);
    EXPECT_EQ(stage.use("std"), kWorks);
  }
}

TEST(StandardSignIn, AnUntickedScopeIsNamed) {
  EXPECT_THAT(failure_in(Stage({.withheld_scope = "offline"}).sign_in("std")),
              is_failure(ErrorKind::permission, "`offline` was not granted"));
}

TEST(StandardSignIn, ACodeFromAnotherSignInFailsTheProofKey) {
  Stage stage;
  const auto workspace = stage.workspace();
  const app::Callback stolen = answer_to(app::begin_authorisation(*workspace, "std", kRedirectUri));
  const std::string state = app::begin_authorisation(*workspace, "std", kRedirectUri).state;
  EXPECT_THAT(failure_in(app::finish_authorisation(*workspace, {state, stolen.code}, {})),
              is_failure(ErrorKind::auth, "invalid_grant"));
}

}  // namespace
}  // namespace millrace::testing
