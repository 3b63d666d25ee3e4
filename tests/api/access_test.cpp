
#include <set>

#include "api/login_limit.h"
#include "api/routes.h"
#include "base/format.h"
#include "served.h"

namespace millrace::testing {
namespace {

using ::testing::ContainerEq;
using ::testing::Each;

const std::string kPassword = "correct horse battery";

std::string with_password(const std::string& password) {
  return dump({{"password", password}});
}

// Names something real wherever it can, so that only the guard stands in the way.
std::string sample_target(const api::Route& route) {
  const Headers samples{{"{transfer}", "t"},        {"{connection}", "meta"},   {"{table}", "ads"},
                        {"{platform}", "meta_ads"}, {"{section}", "transfers"}, {"{name}", "t"}};
  auto segments = split(route.path, '/');
  for (std::string& segment : segments) {
    if (segment.starts_with('{')) segment = samples.contains(segment) ? samples.at(segment) : "x";
  }
  return join(segments, "/");
}

std::string described(std::string_view method, std::string_view path, std::string_view role,
                      const api::Names& parameters, const api::Names& keys) {
  return formatted("{} {} {} ?{} body {}", to_lower(method), path, role, join(parameters, ","), join(keys, ","));
}

std::string described(const std::string& method, const std::string& path, const Json& operation) {
  const Json security = operation.value("security", openapi()["security"]);
  api::Names parameters;
  for (const Json& each : operation.value("parameters", Json::array())) {
    if (resolved(each)["in"] == "query") parameters.push_back(resolved(each)["name"]);
  }
  api::Names keys;
  const Json body =
      operation.value("/requestBody/content/application~1json/schema/properties"_json_pointer, Json::object());
  for (const auto& key : body.items()) keys.push_back(key.key());
  return described(method, path, security.empty() ? "anyone" : security[0]["token"][0].get<std::string>(), parameters,
                   keys);
}

TEST(OpenApi, HasExactlyTheRoutesWithTheirRolesParametersAndKeys) {
  std::set<std::string> served;
  for (const auto& route : api::routes()) {
    served.insert(described(route.method, route.path, name_of(route.role), route.parameters, route.keys));
  }
  std::set<std::string> documented;
  for (const auto& path : openapi()["paths"].items()) {
    for (const auto& method : path.value().items()) {
      if (method.key() != "parameters") documented.insert(described(method.key(), path.key(), method.value()));
    }
  }
  EXPECT_THAT(served, ContainerEq(documented));
}

TEST(OpenApi, TheCheckOfRepliesNoticesEachKindOfDeparture) {
  const auto faults = [](int status, const std::string& body, const std::string& type = "application/json") {
    return faults_of_reply("GET", "/healthz", {status, {{"content-type", type}}, body}).size();
  };
  EXPECT_EQ(faults(200, R"({"status":"ok"})"), 0);
  EXPECT_THAT((std::vector{faults(200, "{}"), faults(200, R"({"status":"fine"})"), faults(200, R"({"status":1})"),
                           faults(200, R"({"status":"ok","more":1})"), faults(201, R"({"status":"ok"})"),
                           faults(200, "ok", "text/plain"), faults(404, "{}", "application/problem+json")}),
              Each(::testing::Gt(0)));
}

class Logins : public Served {
 protected:
  Logins() { start(); }

  Client browser(const Answer& answer) { return stranger.with(cookies_from(answer)); }
  Answer set_up(const std::string& secret, const std::string& password = kPassword) {
    return stranger.post("setup", dump({{"secret", secret}, {"password", password}}));
  }
  Answer log_in(const std::string& password = kPassword) { return stranger.post("session", with_password(password)); }
};

TEST_F(Logins, EveryRouteRefusesAMissingWrongRevokedOrReadOnlyToken) {
  const Answer made = admin.post("tokens", R"({"name": "old", "role": "admin"})");
  const Client revoked = stranger.with(bearing(made.json["token"]));
  ASSERT_THAT(revoked.get("tokens"), has_status(200));
  ASSERT_THAT(admin.call("DELETE", "tokens/" + made.json["id"].get<std::string>()), has_status(204));
  const std::vector outsiders{stranger, revoked, stranger.with(bearing("millrace_wrong")),
                              stranger.with(bearing(setup_secret())),
                              stranger.with({{"Cookie", "millrace_session=" + setup_secret()}})};

  std::vector<std::string> open;
  std::vector<std::string> readable_but_not_get;
  for (const auto& route : api::routes()) {
    const std::string method(route.method);
    const std::string name = formatted("{} {}", method, route.path);
    SCOPED_TRACE(name);
    if (route.role == Role::anyone) {
      open.push_back(name);
      continue;
    }
    const std::string target = sample_target(route);
    for (const Client& outsider : outsiders)
      EXPECT_THAT(outsider.call(method, target), refused(401, "unauthenticated"));
    if (route.role == Role::admin) {
      EXPECT_THAT(reader.call(method, target), refused(403, "forbidden"));
      continue;
    }
    if (method != "GET") readable_but_not_get.push_back(name);
    // An unknown parameter is refused only after the guard, and keeps a stream from opening.
    EXPECT_THAT(reader.call(method, target + "?nonsense=1"), refused(422, "invalid"));
  }
  EXPECT_THAT(open, ElementsAre("GET /", "GET /setup", "GET /setup.js", "GET /page.css", "GET /oauth/callback",
                                "GET /connect/{token}", "POST /connect/{token}", "GET /healthz",
                                "GET /api/v1/openapi.json", "POST /api/v1/setup", "POST /api/v1/session"));
  EXPECT_THAT(readable_but_not_get, ElementsAre("POST /api/v1/query"));
}

TEST_F(Logins, AReadOnlyTokenLeavesTheWorkspaceAsItWas) {
  admin.run();
  const auto picture = [&] {
    return scene.folder.read("millrace.yaml") + scene.folder.read("warehouse.duckdb") + admin.get("transfers/t").body +
           admin.get("runs").body + admin.get("tokens").body + admin.get("connections").body;
  };
  const std::string before = picture();
  for (const auto& route : api::routes()) {
    if (!route.path.ends_with("/events")) reader.call(std::string(route.method), sample_target(route));
  }
  EXPECT_THAT(reader.get("transfers/t/plan?intent=remove"), has_status(200));
  EXPECT_TRUE(picture() == before);
}

TEST_F(Logins, ThereIsNoPasswordUntilTheLinkSetsOneAndTheLinkWorksOnce) {
  EXPECT_EQ(server->setup_link(), server->url() + "/setup#" + setup_secret());
  EXPECT_THAT(log_in(""), refused(409, "conflict"));
  EXPECT_THAT(set_up("guess"), refused(403, "forbidden"));
  EXPECT_THAT(set_up(setup_secret(), "short"), refused(422, "invalid"));

  const Answer done = set_up(setup_secret());
  EXPECT_THAT(done.header("set-cookie"),
              AllOf(HasSubstr("HttpOnly"), HasSubstr("SameSite=Strict"), Not(HasSubstr("Secure"))));
  EXPECT_THAT(browser(done).get("tokens"), has_status(200));
  EXPECT_THAT(set_up(setup_secret(), "another long password"), refused(403, "forbidden"));

  start();
  EXPECT_EQ(server->setup_link(), "");
  EXPECT_THAT(browser(done).get("session"), holds(R"("role":"admin")"));
}

TEST_F(Logins, ASetUpLinkEndsAfterAnHourOrARestart) {
  const std::string first = setup_secret();
  start();
  EXPECT_THAT(set_up(first), has_status(403));
  scene.clock.advance(std::chrono::hours(1));
  EXPECT_THAT(set_up(setup_secret()), has_status(403));
}

TEST_F(Logins, ASessionEndsByLogoutExpiryOrAChangeOfPassword) {
  const Client first = browser(set_up(setup_secret()));
  EXPECT_THAT(first.call("DELETE", "session").header("set-cookie"), HasSubstr("Max-Age=0"));
  EXPECT_THAT(first.get("session"), has_status(401));

  const Client second = browser(log_in());
  const Client third = browser(log_in());
  EXPECT_THAT(second.call("PUT", "password", R"({"current": "wrong", "password": "a new long password"})"),
              has_status(403));
  const Client renewed =
      browser(second.call("PUT", "password", dump({{"current", kPassword}, {"password", "a new long password"}})));
  EXPECT_THAT(third.get("session"), has_status(401));
  EXPECT_THAT(log_in(), has_status(401));
  EXPECT_THAT(admin.get("session"), has_status(200));

  scene.clock.advance(Days(14) - std::chrono::seconds(1));
  EXPECT_THAT(renewed.get("session"), has_status(200));
  scene.clock.advance(std::chrono::seconds(1));
  EXPECT_THAT(renewed.get("session"), has_status(401));
}

TEST_F(Logins, AnAccentCountsTheSameHoweverItIsComposed) {
  set_up(setup_secret(), "contrase\u00f1a larga");
  EXPECT_THAT(log_in("contrasen\u0303a larga"), has_status(200));
  EXPECT_THAT(log_in("contrasena larga"), has_status(401));
}

TEST_F(Logins, AStrangerRunsOutOfGuessesAndCannotLockTheOwnerOut) {
  const Client owner = browser(set_up(setup_secret()));
  owner.call("DELETE", "session");
  for (int guess = 0; guess < 5; ++guess) EXPECT_THAT(log_in("wrong"), has_status(401));
  const Answer barred = log_in();
  EXPECT_THAT(barred, refused(429, "too_many_attempts"));
  EXPECT_EQ(barred.header("retry-after"), "60");

  // From the same address, as behind a proxy.
  EXPECT_THAT(owner.post("session", with_password(kPassword)), has_status(200));
  scene.clock.advance(std::chrono::minutes(1));
  EXPECT_THAT(log_in("wrong"), has_status(401));
  EXPECT_THAT(log_in("wrong"), has_status(429));
  EXPECT_THAT(set_up(split(api::reset_password(*scene.open()), '#').at(1)), has_status(200));
}

TEST(LoginLimit, GuessesFromManyAddressesShareOneAllowance) {
  FakeClock clock("2026-03-10T06:00:00Z");
  api::LoginLimit limit(clock);
  for (int address = 0; address < 20; ++address) limit.spend({std::to_string(address)});
  EXPECT_THROW(limit.spend({"another"}), Error);
  EXPECT_NO_THROW(limit.spend({"the owner's browser", true}));
  limit.refund({"0"});
  EXPECT_NO_THROW(limit.spend({"another"}));
}

TEST_F(Logins, CookiesAreSecureUnderAnHttpsPublicUrl) {
  add_to_file("server: {public_url: \"https://millrace.example\"}\n");
  start();
  EXPECT_THAT(server->setup_link(), ::testing::StartsWith("https://millrace.example/setup#"));
  const Answer done = set_up(setup_secret());
  EXPECT_THAT(done.header("set-cookie"), HasSubstr("; Secure"));
  EXPECT_THAT(done.header("strict-transport-security"), HasSubstr("max-age"));
}

TEST_F(Logins, AnotherSiteCannotRideOnTheSessionCookie) {
  const Client owner = browser(set_up(setup_secret()));
  EXPECT_THAT(owner.call("POST", "transfers/t/sync", "", {{"Origin", "http://127.0.0.1:1"}}),
              refused(403, "wrong_origin"));
  EXPECT_THAT(owner.call("GET", "runs", "", {{"Sec-Fetch-Site", "same-site"}}), refused(403, "wrong_origin"));
  EXPECT_THAT(owner.call("GET", "runs", "", {{"Sec-Fetch-Site", "same-origin"}, {"Authorization", "Basic eDp5"}}),
              holds(R"("items":[])"));
}

TEST_F(Logins, ATokenIsReadOnlyUnlessAskedAndIsShownOnce) {
  const Answer made = admin.post("tokens", R"({"name": "Grafana"})");
  EXPECT_THAT(made, AllOf(has_status(201), holds(R"("role":"read")")));
  EXPECT_THAT(admin.get("tokens"), AllOf(holds("Grafana"), Not(holds(made.json["token"]))));
  EXPECT_THAT(admin.post("tokens", R"({"name": "x", "role": "anyone"})"), has_status(422));
  EXPECT_THAT(admin.post("tokens", R"({"name": "two\nlines"})"), has_status(422));
  EXPECT_THAT(admin.call("DELETE", "tokens/none"), refused(404, "not_found"));
  EXPECT_THAT(admin.call("DELETE", "session"), has_status(422));
}

}  // namespace
}  // namespace millrace::testing
