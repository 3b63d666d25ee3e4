#include "base/format.h"
#include "served.h"

namespace millrace::testing {
namespace {

namespace fs = std::filesystem;

const std::string kPassword = "marked password 7f3a";
const std::string kWrongToken = "EAAmarkedWrongToken7f3a";

enum class Home : std::uint8_t { file, environment, vault };

// Puts marked secrets through whatever can fail, and looks for them wherever Millrace writes.
class MarkedSecrets : public Served, public ::testing::WithParamInterface<Home> {
 protected:
  MarkedSecrets() {
    environment["META_TOKEN"] = token;
    if (GetParam() != Home::file) set_credentials(GetParam() == Home::vault ? "" : "access_token: \"${META_TOKEN}\"");
    start();
    if (GetParam() == Home::vault) {
      EXPECT_THAT(paste(token), has_status(200));
    }
    api_token = split(admin.headers.at("Authorization"), ' ').back();
  }

  Answer paste(const std::string& text) {
    return admin.call("PUT", "connections/meta/credentials", dump({{"token", text}}));
  }

  void fail_at_the_platform() {
    const std::string echo = "bad token " + token;
    const std::vector<meta::Fault> faults{
        meta::ExpiredToken{},
        meta::GraphError{.code = 100, .message = echo},
        meta::GraphError{.status = 500, .message = echo, .is_transient = true},
        sandbox::RawReply{.body = echo},
        sandbox::RawReply{.status = 403, .body = echo},
        sandbox::RawReply{.status = 302, .headers = {{"Location", scene.meta.url() + "/?access_token=" + token}}},
        sandbox::CutBody{},
        sandbox::DropConnection{}};
    for (const meta::Fault& fault : faults) {
      // On the list of accounts, and then on the rows.
      for (const meta::Match& match : {meta::Match{}, on_day("2026-03-10")}) {
        scene.meta.add_fault(fault, match);
        for (const char* target : {"connections/meta/accounts", "transfers/t/plan", "transfers/t/tables/ads/preview"}) {
          reader.get(target);
        }
        admin.post("test", R"({"name": "meta"})");
        paste(token);
        EXPECT_EQ(admin.run()["status"], "failed");
        scene.meta.clear_faults();
      }
    }
    paste(kWrongToken);
  }

  void send_astray(const std::string& secret) {
    const std::string quoted = dump(secret);
    admin.post("session", "{\"password\": " + quoted);
    admin.post("session", "{\"password\": " + secret + "}");
    admin.post("session", "{\"password\": [" + quoted + "]}");
    admin.post("session", "{\"pasword\": " + quoted + "}");
    admin.post("setup", dump({{"secret", secret}, {"password", secret}}));
    admin.post("tokens", dump({{"name", "x"}, {"role", secret}}));
    admin.call("POST", "session", secret, {{"Content-Type", "text/plain"}});
    for (const char* header :
         {"Host", "Origin", "Cookie", "Authorization", "Content-Length", "User-Agent", "Referer"}) {
      stranger.call("GET", "runs", "", {{header, secret}});
    }
    stranger.with(bearing(secret + "x")).get("runs");
    stranger.send(secret + " / HTTP/1.1\r\n\r\n");
    const std::string word = split(secret, ' ').back();
    for (const char* start : {"/", "/connect/", "/oauth/callback?state=x&code=", "runs?access_token=", "runs?limit="}) {
      admin.get(start + word);
    }
    admin.call("DELETE", "tokens/" + word);
    admin.edit("PUT", "connections/other", dump({{"platform", "none"}, {"access_token", secret}}));
    admin.edit("PUT", "connections/other", dump({{"platform", "meta_ads"}, {"acess_token", secret}}));
    admin.edit("PUT", "connections/other", dump({{"platform", "meta_ads"}, {"access_token", {{"a", secret}}}}));
  }

  void break_the_file() {
    const std::string good = scene.folder.read("millrace.yaml");
    for (const std::string& bad : {good + "  x: {access_token: \"" + token,
                                   "connections: {meta: {platform: meta_ads, acess_token: " + token + "}}"}) {
      scene.folder.write("millrace.yaml", bad);
      EXPECT_EQ(reader.get("validation").json["valid"], false);
      reader.get("definitions");
      reader.get("definitions/connections/meta");
    }
    eventually([&] { return log().contains("definitions_broken"); });
    scene.folder.write("millrace.yaml", good);
  }

  // By name.
  std::map<std::string, std::string> all_output() {
    std::map<std::string, std::string> output{{"replies", *admin.heard}, {"log", log()}};
    for (const auto& entry : fs::recursive_directory_iterator(scene.folder.path())) {
      const std::string name = entry.path().lexically_relative(scene.folder.path());
      if (entry.is_regular_file() && name != "millrace.yaml") output[name] = scene.folder.read(name);
    }
    return output;
  }

  const std::string token = scene.meta.token();
  std::string api_token;
};

TEST_P(MarkedSecrets, AreInNoReplyLogMetricOrStateByte) {
  const std::string setup = setup_secret();
  ASSERT_THAT(stranger.post("setup", dump({{"secret", setup}, {"password", kPassword}})), has_status(200));
  stranger.post("session", dump({{"password", kPassword + " mistyped"}}));
  admin.call("PUT", "password", dump({{"current", "wrong"}, {"password", kPassword}}));
  ASSERT_EQ(admin.run()["status"], "success");
  fail_at_the_platform();
  for (const std::string& secret : {token, api_token, kPassword}) send_astray(secret);
  break_the_file();
  for (const char* target : {"definitions", "connections", "runs", "transfers", "tokens", "validation", "/metrics"})
    admin.get(target);

  const auto output = all_output();
  // What was written about the failures is there to be searched.
  EXPECT_THAT(output.at("replies"), HasSubstr("bad token"));
  EXPECT_THAT(output.at("log"), HasSubstr("bad token"));
  EXPECT_THAT(output.at(".millrace/state.sqlite") + output.at(".millrace/state.sqlite-wal"),
              AllOf(HasSubstr("bad token"), HasSubstr("$argon2id$")));
  for (const auto& [name, bytes] : output) {
    for (const std::string& secret : {token, kWrongToken, api_token, kPassword, setup}) {
      const auto found = bytes.find(secret);
      EXPECT_EQ(found, std::string::npos) << name << ": " << excerpt(bytes.substr(found - std::min(found, 100UZ)), 300);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(WithTheTokenIn, MarkedSecrets, ::testing::Values(Home::file, Home::environment, Home::vault));

}  // namespace
}  // namespace millrace::testing
