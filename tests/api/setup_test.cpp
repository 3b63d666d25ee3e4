#include "api/pages/page.h"
#include "base/format.h"
#include "served.h"

namespace millrace::testing {
namespace {

using Editing = Served;

TEST_F(Editing, AnEditIsCheckedWrittenAndTakenUpAndLeavesTheRestAlone) {
  add_to_file("# A comment.\n");
  start();
  const std::string before = scene.folder.read("millrace.yaml");
  const std::string entry = R"({"connection": "meta", "table_group": "g", "table_prefix": "u_"})";
  const Headers based{{"If-Match", reader.get("definitions/transfers/t").header("etag")}};

  EXPECT_THAT(admin.call("PUT", "definitions/transfers/u", entry), refused(428, "revision_needed"));
  EXPECT_THAT(admin.call("PUT", "definitions/transfers/u", R"({"connection": "mtea"})", based),
              AllOf(refused(422, "invalid"), holds("did you mean `meta`?")));
  EXPECT_THAT(admin.call("PUT", "definitions/transfers/u?dry_run=true", entry, based),
              AllOf(has_status(200), holds("created")));
  EXPECT_THAT(admin.call("DELETE", "definitions/connections/meta", "", based), has_status(422));
  EXPECT_THAT(admin.call("DELETE", "definitions/transfers/u", "", based), has_status(404));
  EXPECT_EQ(scene.folder.read("millrace.yaml"), before);

  const Answer created = admin.call("PUT", "definitions/transfers/u", entry, based);
  EXPECT_THAT(created, has_status(201));
  EXPECT_EQ(reader.last_run("u")["status"], "success");
  EXPECT_EQ(reader.get("definitions/transfers/u").json, Json::parse(entry));
  EXPECT_EQ(reader.get("definitions?section=transfers").json["total"], 2);
  EXPECT_THAT(admin.call("DELETE", "definitions/transfers/u", "", based), refused(412, "stale"));
  EXPECT_THAT(admin.call("DELETE", "definitions/transfers/u", "", {{"If-Match", "W/" + created.header("etag")}}),
              holds("deleted"));
  EXPECT_THAT(reader.get("transfers/u"), has_status(404));
  EXPECT_EQ(scene.folder.read("millrace.yaml"), before);
}

TEST_F(Editing, AnEntryReadAndSentBackKeepsItsSecretAndNoVariableCanBeAdded) {
  environment["OTHER"] = "of another program";
  start();
  const Answer read = reader.get("definitions/connections/meta");
  EXPECT_EQ(read.json["access_token"], "(hidden)");
  EXPECT_THAT(admin.edit("PUT", "connections/meta", read.body), holds("replaced"));
  EXPECT_THAT(reader.get("connections/meta/accounts"), holds("1001"));
  EXPECT_THAT(admin.edit("PUT", "transfers/t", R"({"connection": "${OTHER}"})"),
              AllOf(has_status(422), Not(holds("another program"))));
}

TEST_F(Editing, ABrokenFileIsReportedWhileTheLastGoodDefinitionsServe) {
  start();
  EXPECT_EQ(reader.get("validation").json["valid"], true);
  add_to_file("  [");
  EXPECT_THAT(reader.get("validation"), AllOf(holds(R"("valid":false)"), holds(R"("line":)")));
  EXPECT_THAT(reader.get("definitions"), refused(409, "conflict"));
  eventually([&] { return reader.get("/metrics").body.contains("millrace_definitions_valid 0"); });
  EXPECT_EQ(admin.run()["status"], "success");
}

TEST_F(Editing, ATestMessageSaysWhetherItWasTaken) {
  add_to_file(formatted("notifications: {{team: {{type: webhook, url: \"{}/hook\"}}}}\n", scene.meta.url()));
  start();
  EXPECT_THAT(admin.post("notifications/team/test"), Not(has_status(200)));
  scene.meta.add_fault(sandbox::RawReply{.body = "ok"});
  EXPECT_THAT(admin.post("notifications/team/test"), has_status(200));
  EXPECT_THAT(admin.post("notifications/none/test"), has_status(404));
}

class Connecting : public Served {
 protected:
  Connecting() : Served("appSecret") {
    set_credentials("app_id: 4242424242, app_secret: appSecret");
    add_to_file("server: {public_url: \"https://millrace.example\"}\n");
    start();
  }

  static std::string target_of(const std::string& url) { return url.substr(url.find('/', url.find("//") + 2)); }

  // The user agrees in the sandbox's dialog. Gives where that sends the browser.
  std::string agree(const std::string& dialog_url) {
    const Client browser{.port = std::stoi(split(scene.meta.url(), ':').back())};
    Wire wire(browser.port);
    wire.send(browser.request("GET", target_of(dialog_url)));
    const std::string back = wire.answer().header("location");
    EXPECT_THAT(back, ::testing::StartsWith("https://millrace.example/oauth/callback?"));
    return target_of(back.substr(0, back.find('#')));
  }
  std::string health() { return reader.get("connections/meta").json["health"]; }
};

TEST_F(Connecting, APastedTokenIsTriedStoredAndForgotten) {
  EXPECT_THAT(reader.get("connections"), holds(R"("health":"missing")"));
  EXPECT_THAT(admin.call("PUT", "connections/meta/credentials", R"({"token": "EAAwrong0123456789"})"), has_status(502));
  EXPECT_THAT(admin.call("PUT", "connections/meta/credentials", dump({{"token", scene.meta.token()}})),
              holds(R"("accounts":1)"));
  EXPECT_EQ(admin.run()["status"], "success");
  EXPECT_THAT(admin.call("DELETE", "connections/meta/credentials"), has_status(204));
  EXPECT_EQ(health(), "missing");
}

TEST_F(Connecting, OAuthReturnsToTheServerAndItsStateWorksOnce) {
  const std::string callback = agree(admin.post("connections/meta/authorisation").json["url"]);
  EXPECT_THAT(stranger.get("/oauth/callback?state=guess&code=x"), has_status(400));
  EXPECT_THAT(stranger.get(callback), AllOf(has_status(200), holds("<h1>Connected")));
  EXPECT_EQ(health(), "ok");
  EXPECT_THAT(stranger.get(callback), has_status(400));
  EXPECT_THAT(log(), Not(HasSubstr(split(callback, '=').back())));
}

TEST_F(Connecting, WithNoPublicUrlOAuthReturnsToTheLoopbackNameThatThePlatformTakes) {
  const std::string revision = admin.get("definitions").header("etag");
  ASSERT_THAT(admin.call("DELETE", "definitions/server", "", {{"If-Match", revision}}), has_status(200));
  EXPECT_EQ(admin.post("connections/meta/authorisation").json["redirect_uri"],
            formatted("http://localhost:{}/oauth/callback", admin.port));
}

TEST_F(Connecting, AClientWithALinkAndNoLoginConnectsOnce) {
  const std::string link = target_of(admin.post("connections/meta/link", R"({"days": 2})").json["url"]);
  EXPECT_THAT(stranger.get(link + "?utm_source=mail"), AllOf(has_status(200), holds("<button>"), holds("2026-03-12")));
  const Answer onward = stranger.call("POST", link, "", {{"Origin", "https://millrace.example"}});
  ASSERT_THAT(onward, has_status(303));
  EXPECT_THAT(stranger.get(agree(onward.header("location"))), has_status(200));
  EXPECT_EQ(health(), "ok");
  EXPECT_THAT(stranger.get(link),
              AllOf(has_status(404), holds("<p>What happened: the link is wrong, used or expired")));
  EXPECT_THAT(stranger.post(link), has_status(404));
  EXPECT_THAT(log() + reader.get("/metrics").body, Not(HasSubstr(split(link, '/').back())));
}

TEST(Pages, TextStaysText) {
  EXPECT_THAT(api::page("<b>", {"<script>&\"'"}).body,
              AllOf(HasSubstr("<h1>&#60;b&#62;</h1>"), HasSubstr("<p>&#60;script&#62;&#38;&#34;&#39;</p>"),
                    Not(HasSubstr("<b>"))));
}

}  // namespace
}  // namespace millrace::testing
