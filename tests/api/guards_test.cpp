#include <list>
#include <random>

#include "api/limits.h"
#include "base/format.h"
#include "served.h"

namespace millrace::testing {
namespace {

class Guards : public Served {
 protected:
  Guards() { start(); }

  int status_with(const Headers& headers) { return admin.call("GET", "session", "", headers).status; }
  Answer query(const std::string& body, const Headers& headers = {}) {
    return admin.call("POST", "query", body, headers);
  }
  Answer chunked(const std::string& body) {
    std::string bytes =
        admin.request("POST", "tokens", "", {{"Transfer-Encoding", "chunked"}, {"Content-Type", "application/json"}});
    for (std::size_t at = 0; at < body.size(); at += 4096) {
      bytes += formatted("{:x}\r\n{}\r\n", body.substr(at, 4096).size(), body.substr(at, 4096));
    }
    return admin.send(bytes + "0\r\n\r\n");
  }
};

TEST_F(Guards, OnlyItsOwnNamesAreAnswered) {
  for (const char* host : {"localhost", "LocalHost:9000", "127.0.0.1", "[::1]:8700"}) {
    EXPECT_EQ(status_with({{"Host", host}}), 200) << host;
  }
  for (const char* host : {"", "other.example", "localhost.other.example", "127.0.0.1.other.example:8700", "192.0.2.7",
                           "localhost:1@other.example", "millrace.example"}) {
    EXPECT_EQ(status_with({{"Host", host}}), 421) << host;
  }
  EXPECT_EQ(status_with({{"Host", "localhost"}, {"host", "other.example"}}), 421);
  EXPECT_THAT(stranger.call("GET", "/setup", "", {{"Host", "other.example"}}), refused(421, "wrong_host"));
}

TEST_F(Guards, OnlyItsOwnOriginIsAccepted) {
  EXPECT_EQ(status_with({{"Origin", server->url()}}), 200);
  for (const std::string& origin : {std::string("null"), std::string("https://other.example"),
                                    std::string("http://127.0.0.1:1"), server->url() + ".other.example"}) {
    EXPECT_EQ(status_with({{"Origin", origin}}), 403) << origin;
  }
  EXPECT_THAT(stranger.call("POST", "session", R"({"password": "x"})", {{"Origin", "https://other.example"}}),
              refused(403, "wrong_origin"));
}

TEST_F(Guards, ThePublicUrlIsItsOwnAsSoonAsItIsSet) {
  ASSERT_THAT(admin.edit("PUT", "server", R"({"public_url": "https://millrace.example:443"})"), has_status(201));
  EXPECT_EQ(status_with({{"Host", "millrace.example"}, {"Origin", "https://millrace.example"}}), 200);
  EXPECT_EQ(status_with({{"Origin", "https://millrace.example"}}), 200);
  EXPECT_EQ(status_with({{"Host", "millrace.example"}, {"Origin", "http://millrace.example"}}), 403);
  EXPECT_THAT(reader.get("definitions/server"), holds("millrace.example"));
  ASSERT_THAT(admin.edit("DELETE", "server"), has_status(200));
  EXPECT_EQ(status_with({{"Host", "millrace.example"}}), 421);
}

TEST_F(Guards, ABodyPastTheLimitIsRefusedHoweverItComes) {
  std::string body = R"({"name": "padded"})";
  body.resize(api::kLargestBody, ' ');
  EXPECT_THAT(admin.post("tokens", body), has_status(201));
  EXPECT_THAT(chunked(body), has_status(201));
  EXPECT_THAT(admin.post("tokens", body + ' '), refused(413, "body_too_large"));
  EXPECT_THAT(chunked(body + ' '), refused(413, "body_too_large"));
  EXPECT_THAT(admin.call("GET", "runs", body + ' '), has_status(413));
  // On its word alone, with nothing sent.
  EXPECT_THAT(query("", {{"Content-Length", "99999999999"}}), has_status(413));
  // Nothing is ever unpacked, so its size does not matter.
  for (const char* packing : {"gzip", "br", "zstd"}) {
    EXPECT_THAT(query("\x1f\x8b\x08", {{"Content-Encoding", packing}}), refused(415, "wrong_media_type"));
  }
}

TEST_F(Guards, MalformedHttpGetsAProblemToo) {
  EXPECT_THAT(stranger.send("hello\r\n\r\n"), refused(400, "bad_request"));
  EXPECT_THAT(admin.get("runs?transfer=" + std::string(9000, 'x')), refused(414, "target_too_long"));
  EXPECT_EQ(status_with({{"X-Long", std::string(9000, 'x')}}), 400);
  Headers many;
  for (int count = 0; count < 101; ++count) many["X-" + std::to_string(count)] = "x";
  EXPECT_EQ(status_with(many), 400);
  EXPECT_THAT(query("", {{"Content-Length", "-1"}}), has_status(400));
  EXPECT_THAT(query("{}", {{"Transfer-Encoding", "chunked"}}), has_status(400));
  EXPECT_THAT(query("", {{"Transfer-Encoding", "gzip"}}), has_status(400));
  EXPECT_EQ(status_with({{"Range", "bytes=0-3"}}), 200);

  EXPECT_THAT(admin.get("nothing"), refused(404, "not_found"));
  EXPECT_THAT(admin.get("transfers/"), refused(404, "not_found"));
  const Answer wrong = admin.call("PATCH", "tokens");
  EXPECT_THAT(wrong, refused(405, "wrong_method"));
  EXPECT_EQ(wrong.header("allow"), "GET, POST");
}

TEST_F(Guards, TheBodyOfARefusedRequestIsNotTakenForTheNextOne) {
  const std::string hidden = admin.request("POST", "transfers/t/sync");
  Wire wire(server->port());
  wire.send(stranger.request("POST", "query", hidden, {{"Connection", "keep-alive"}, {"Content-Encoding", "gzip"}}));
  EXPECT_THAT(wire.answer().body, Not(HasSubstr("HTTP/1.1")));
  EXPECT_THAT(admin.get("runs"), holds(R"("items":[])"));
}

TEST_F(Guards, AConnectionServesOneRequestAfterAnother) {
  Wire wire(server->port());
  wire.send(admin.request("POST", "transfers/t/cancel", "", {{"Connection", "keep-alive"}}));
  wire.read_until("cancelled");
  wire.send(stranger.request("GET", "/healthz"));
  EXPECT_THAT(wire.answer().body, HasSubstr(R"("status":"ok")"));
}

TEST_F(Guards, BadJsonIsRefusedWithItsCause) {
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {R"({"sql": )", 400, "not JSON"},
      {"{\"sql\": \"\xff\"}", 400, "UTF-8"},
      {R"({"sql": "\ud800"})", 400, "UTF-8"},
      {std::string("{}\0{", 4), 400, "zero byte"},
      {R"({"sql": "SELECT 1", "sql": "SELECT 2"})", 400, "`sql` comes twice"},
      {R"({"limit": 1e999})", 400, "too large"},
      {std::string(500'000, '['), 400, "nested too deeply"},
      {"[" + join(std::vector<std::string>(30'000, "1"), ",") + "]", 400, "too many values"},
      {"[]", 422, "not a JSON object"},
      {R"({"sqk": "SELECT 1"})", 422, "did you mean `sql`?"},
      {R"({"sql": 1})", 422, "`sql`"},
      {R"({"sql": "SELECT 1\u0000 + 1"})", 422, "`sql`"},
      {R"({"sql": "SELECT 1", "limit": "5"})", 422, "whole number"},
      {R"({"sql": "SELECT 1", "limit": 4294967297})", 422, "whole number"},
      {R"({"sql": "SELECT 1", "format": "xml"})", 422, "json, csv"},
  };
  for (const auto& [body, status, cause] : cases) {
    EXPECT_THAT(query(body), AllOf(has_status(status), holds(cause))) << excerpt(body);
  }
  EXPECT_THAT(query("{}", {{"Content-Type", "text/plain"}}), has_status(415));
  EXPECT_THAT(admin.post("transfers/t/resync", R"({"remove": true, "confirm": "false"})"), holds("true or false"));
  EXPECT_THAT(admin.edit("PUT", "transfers/t", std::string(500'000, '[')), holds("nested too deeply"));
  EXPECT_THAT(admin.call("POST", "tokens", "\xef\xbb\xbf{\"name\": \"x\"}",
                         {{"Content-Type", "Application/JSON; charset=utf-8"}}),
              has_status(201));
}

TEST_F(Guards, BadParametersAreRefused) {
  for (const char* target :
       {"runs?limit=0", "runs?limit=1001", "runs?limit=1&limit=2", "runs?cursor=x", "runs?cursor=-1",
        "runs?status=done", "runs?limt=5", "transfers/t/plan?from=2026-02-30", "runs?transfer=%00"}) {
    EXPECT_THAT(reader.get(target), refused(422, "invalid")) << target;
  }
  EXPECT_THAT(reader.get("runs?transfer=%ff"), refused(400, "bad_request"));
  EXPECT_THAT(reader.get("transfers/%ff%00%2f"), refused(404, "not_found"));
}

TEST_F(Guards, NoMangledRequestIsAFailureOfTheServer) {
  const std::vector<std::pair<std::string, std::string>> good{
      {"transfers/t/cancel", "{}"},
      {"tokens", R"({"name": "n", "role": "read"})"},
      {"transfers/none/resync", R"({"tables": ["ads"], "from": "2026-03-01", "confirm": true})"},
      {"setup", R"({"secret": "s", "password": "p"})"}};
  std::mt19937 dice(1);
  for (int round = 0; round < 400; ++round) {
    auto [target, body] = good[dice() % good.size()];
    body[dice() % body.size()] = static_cast<char>(dice());
    if (dice() % 2 == 0) target.insert(dice() % target.size(), formatted("%{:02x}", dice() % 256));
    ASSERT_LT(admin.post(target, body).status, 500) << target << ' ' << printable(body);
  }
}

TEST_F(Guards, EveryReplyHasTheSecurityHeaders) {
  for (const Answer& answer :
       {stranger.get("/"), stranger.get("/setup"), stranger.get("/setup.js"), stranger.get("/page.css"),
        stranger.get("openapi.json"), stranger.get("runs"), stranger.send("hello\r\n\r\n")}) {
    EXPECT_THAT(answer.header("content-security-policy"), HasSubstr("default-src 'none'"));
    EXPECT_EQ(answer.header("x-content-type-options"), "nosniff");
    EXPECT_EQ(answer.header("cache-control"), "no-store");
    EXPECT_EQ(answer.header("access-control-allow-origin"), "");
  }
}

TEST_F(Guards, StreamsAreBoundedAndEndWithTheirClientTokenOrServer) {
  std::list<Wire> streams;
  const auto open = [&](const Client& client) {
    streams.emplace_back(server->port()).send(client.request("GET", "activity/events"));
    return streams.back().read_until("\n\n").contains("event: activity");
  };
  const auto token = passes().create_token("watcher", Role::read);
  ASSERT_TRUE(open(stranger.with(bearing(token.secret))));
  for (int count = 1; count < api::kMostStreams; ++count) ASSERT_TRUE(open(reader));
  EXPECT_THAT(reader.get("activity/events"), refused(503, "busy"));
  EXPECT_THAT(reader.get("transfers"), has_status(200));

  streams.pop_back();
  eventually([&] { return open(reader); });
  passes().revoke_token(token.pass.id);
  EXPECT_THAT(streams.front().answer().body, ::testing::EndsWith("0\r\n\r\n"));
  server.reset();
  EXPECT_THAT(streams.back().answer().body, ::testing::EndsWith("0\r\n\r\n"));
}

}  // namespace
}  // namespace millrace::testing
