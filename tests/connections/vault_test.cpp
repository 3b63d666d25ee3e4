#include <rapidcheck.h>

#include <future>

#include "app/checks.h"
#include "app/pasted_text.h"
#include "app/vault.h"
#include "stage.h"

namespace millrace::testing {
namespace {

namespace fs = std::filesystem;
using app::CredentialHealth;

const std::string kOneKey(40, 'a');
const std::string kOtherKey(40, 'b');

class Vault : public ::testing::Test, protected Stage {};

TEST_F(Vault, APastedTokenIsStoredEncryptedUnderAPrivateKeyAndSyncs) {
  EXPECT_THAT(run_transfer("t"), AllOf(failed(), says("run `millrace connect meta`")));
  EXPECT_EQ(paste(meta.token()).accounts, 2U);
  EXPECT_THAT(run_transfer("t"), succeeded());
  EXPECT_EQ(fs::status(key_file()).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  expect_none_of({meta.token(), kAppSecret}, stored_bytes());
}

TEST_F(Vault, ValidatingPointsToConnectAndCreatesNoState) {
  EXPECT_THAT(said({.diagnostics = app::validate(*workspace())}), HasSubstr("run `millrace connect meta`"));
  EXPECT_THAT(use("meta"), is_failure(ErrorKind::auth, "run `millrace connect meta`"));
  EXPECT_FALSE(app::disconnect(*workspace(), "meta"));
  EXPECT_FALSE(app::inspect_link(*workspace(), "guess"));
  EXPECT_FALSE(fs::exists(folder.path() / ".millrace"));
}

TEST_F(Vault, CredentialsThatDoNotWorkLeaveTheOldOnes) {
  paste(meta.token());
  const auto failure = [&](const std::string& token) { return failure_of([&] { paste(token); }); };
  EXPECT_THAT(failure("EAAwrong"), is_failure(ErrorKind::auth, "millrace connect meta"));
  EXPECT_THAT(failure(meta.issue_token(clock.now())), is_failure(ErrorKind::auth, "has expired"));
  meta.add_fault(meta::EmptyAnswer{}, {.times = 1});
  EXPECT_THAT(failure(meta.issue_token()), is_failure(ErrorKind::permission, "no account"));
  meta.add_fault(meta::Throttle{std::chrono::minutes(30), true}, {.endpoint = meta::Endpoint::accounts});
  const Instant before = clock.now();
  EXPECT_THAT(failure(meta.issue_token()), is_failure(ErrorKind::throttled, "try again"));
  EXPECT_LE(clock.now() - before, std::chrono::minutes(1));
  meta.clear_faults();
  EXPECT_EQ(use("meta"), kWorks);
  EXPECT_EQ(meta.requests().back().header("authorization"), "Bearer " + meta.token());
}

TEST_F(Vault, ASourceSeesAtOnceWhatAnotherProcessStoresOrForgets) {
  const auto server = workspace();
  const auto list = [&] { return failure_of([&] { server->source("meta").list_accounts({}); }); };
  EXPECT_THAT(list(), is_failure(ErrorKind::auth, "no access token"));
  paste(meta.token());
  EXPECT_EQ(list(), kWorks);
  meta.expire_token_at(clock.now());
  EXPECT_THAT(list(), is_failure(ErrorKind::auth, "run `millrace connect meta`"));
  paste(meta.issue_token());
  EXPECT_EQ(list(), kWorks);
  EXPECT_TRUE(app::disconnect(*workspace(), "meta"));
  EXPECT_THAT(list(), is_failure(ErrorKind::auth, "no access token"));
}

TEST_F(Vault, ATokenInTheFileWinsAndConnectSaysSo) {
  paste(meta.issue_token());
  meta_keys += ", access_token: '${TOKEN}'";
  define();
  EXPECT_THAT(use("meta"), is_failure(ErrorKind::definition, "TOKEN"));
  environment["TOKEN"] = meta.token();
  EXPECT_EQ(use("meta"), kWorks);
  EXPECT_EQ(meta.requests().back().header("authorization"), "Bearer " + meta.token());
  EXPECT_EQ(status("meta").origin, app::CredentialOrigin::file);
  EXPECT_THAT(failure_of([&] { paste(meta.token()); }), is_failure(ErrorKind::definition, "remove that key"));
}

TEST_F(Vault, EditingTheHostOrThePlatformSendsThemNowhere) {
  paste(meta.token());
  const sandbox::MetaSandbox elsewhere({}, clock);
  meta_url = elsewhere.url();
  define();
  EXPECT_THAT(use("meta"), is_failure(ErrorKind::auth, "were given for meta_ads with base_url " + meta.url()));
  EXPECT_EQ(status("meta").health, CredentialHealth::unusable);
  EXPECT_EQ(elsewhere.calls(), 0);

  meta.clear_requests();
  folder.write("millrace.yaml", formatted("connections: {{meta: {{platform: standard, base_url: '{}'}}}}", meta.url()));
  EXPECT_THAT(use("meta"), is_failure(ErrorKind::auth, "sent nowhere else"));
  EXPECT_EQ(meta.calls(), 0);

  meta_url = meta.url();
  define();
  EXPECT_EQ(use("meta"), kWorks);
}

TEST_F(Vault, ARecordThatIsMovedOrRelabelledDoesNotOpen) {
  paste(meta.token());
  const auto opened = workspace();
  SealedCredentials record = opened->vault().find("meta").value();
  meta_url = oauth.url();
  define();
  record.binding = app::binding_of(workspace()->definitions().connections.at(0));
  opened->vault().store().put(record);
  EXPECT_THAT(use("meta"), is_failure(ErrorKind::auth, "damaged"));

  record.connection = "twin";
  record.binding = app::binding_of(opened->definitions().connections.at(0));
  opened->vault().store().put(record);
  folder.write("millrace.yaml", formatted("connections: {{twin: {{platform: meta_ads, base_url: '{}'}}}}", meta.url()));
  EXPECT_THAT(use("twin"), is_failure(ErrorKind::auth, "damaged"));
}

TEST_F(Vault, AWrongOrMissingKeyIsNamedAndLosesNothing) {
  environment["MILLRACE_KEY"] = kOneKey;
  paste(meta.token());
  const auto expect_refused = [&](const std::string& words) {
    EXPECT_THAT(use("meta"), is_failure(ErrorKind::storage, words));
    EXPECT_THAT(failure_of([&] { paste(meta.issue_token()); }), is_failure(ErrorKind::storage, words));
  };
  environment["MILLRACE_KEY"] = kOtherKey;
  expect_refused("another key than that in MILLRACE_KEY");
  environment["MILLRACE_KEY"] = "hunter2";
  expect_refused("does not hold a key");
  environment = {{"MILLRACE_KEY_FILE", folder.path() / "absent"}};
  expect_refused("does not exist");
  environment.clear();
  expect_refused("is missing");
  EXPECT_FALSE(fs::exists(key_file()));

  folder.write("kept", kOneKey + "\r\n");
  fs::permissions(folder.path() / "kept", fs::perms::owner_read | fs::perms::group_read);
  environment["MILLRACE_KEY_FILE"] = folder.path() / "kept";
  expect_refused("chmod 600");
  fs::permissions(folder.path() / "kept", fs::perms::owner_read);
  EXPECT_EQ(use("meta"), kWorks);
  EXPECT_EQ(meta.requests().back().header("authorization"), "Bearer " + meta.token());
}

TEST_F(Vault, AfterALostKeyTheAdviceWorks) {
  paste(meta.token());
  sign_in("std");
  fs::remove(key_file());
  EXPECT_THAT(use("meta"), HasSubstr("run `millrace disconnect meta std` and connect again"));
  for (const char* name : {"meta", "std"}) app::disconnect(*workspace(), name);
  paste(meta.token());
  EXPECT_EQ(use("meta"), kWorks);
}

TEST_F(Vault, ThoseWhoMakeTheFirstKeyTogetherGetOneKey) {
  std::vector<std::future<std::string>> ids(6);
  for (auto& id : ids) id = std::async(std::launch::async, [this] { return workspace()->vault().sealing_key().id(); });
  for (auto& id : ids) {
    const std::string made = id.get();
    EXPECT_EQ(made, state::VaultKey::read(key_file())->id());
  }
}

TEST(VaultKey, OpensWhatItSealedAndNothingThatWasChanged) {
  const state::VaultKey key(kOneKey, "test");
  EXPECT_TRUE(rc::check([&](const std::string& plain, const std::string& context, std::size_t place) {
    std::string sealed = key.seal(plain, context);
    RC_ASSERT(key.open(sealed, context) == plain);
    RC_ASSERT(sealed != key.seal(plain, context));
    RC_ASSERT(!key.open(sealed, context + 'x'));
    RC_ASSERT(!state::VaultKey(kOtherKey, "test").open(sealed, context));
    place %= sealed.size();
    RC_ASSERT(!key.open(sealed.substr(0, place), context));
    sealed[place] = sealed[place] == 'A' ? 'B' : 'A';
    RC_ASSERT(!key.open(sealed, context));
  }));
}

TEST(PastedText, ATokenComesOutOfWhatPeoplePaste) {
  for (const char* text : {"EAA1/x=", "  EAA1/x=\r\n\n", "\"EAA1/x=\"", "'Bearer EAA1/x='", "bearer  “EAA1/x=”",
                           "\uFEFFEAA1/x=\u00A0", "Authorization: Bearer EAA1/x=", "<EAA1/x=>"}) {
    EXPECT_EQ(app::read_pasted_token(text), "EAA1/x=") << text;
  }
  for (const std::string& text : std::vector<std::string>{"", " \"\" ", "EAA1 x", "EAA1\nx", "EAA1…",
                                                          std::string("E\0A\0", 4), std::string(20'000, 'E')}) {
    EXPECT_THAT(failure_of([&] { app::read_pasted_token(text); }),
                AllOf(is_failure(ErrorKind::definition), Not(HasSubstr("EAA1"))));
  }
}

TEST(PastedText, ACodeComesOutOfAnAddressOrStandsAlone) {
  for (const char* text :
       {"http://localhost:1/cb?code=4%2Fa%2Bb&state=s#_=_", " 'localhost/cb?state=s&code=4%2fa%2bb' ", "4/a+b",
        "4%2Fa%2Bb#_=_", "code=4%2Fa%2Bb", "4%2Fa%2Bb&state=s"}) {
    const app::Callback callback = app::read_pasted_callback(text, "s");
    EXPECT_EQ(callback.code + " " + callback.state, "4/a+b s") << text;
  }
  for (const char* text :
       {"http://h/cb?code=c&state=other", "http://h/cb?code=c", "http://h/cb?response_type=code&state=s"}) {
    EXPECT_THAT(failure_of([&] { app::read_pasted_callback(text, "s"); }), is_failure(ErrorKind::definition)) << text;
  }
}

}  // namespace
}  // namespace millrace::testing
