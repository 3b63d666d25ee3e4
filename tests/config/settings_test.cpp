#include <gmock/gmock.h>

#include "base/format.h"
#include "fixture.h"

namespace millrace::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

std::string with_connection(std::string_view keys) {
  return formatted("connections:\n  c: {{platform: acme, {}}}", keys);
}

std::string with_destination(std::string_view keys) {
  return formatted("destinations:\n  d: {{{}}}", keys);
}

std::string value_of(std::string_view key, std::string_view text) {
  return setting(valid(with_connection(formatted("{}: '{}'", key, text))).connections.at(0).settings, key);
}

TEST(Connection, HasItsSettingsAndDefaults) {
  const auto connection = valid(kExample).connections.at(0);
  EXPECT_EQ(connection.name, "ads");
  EXPECT_EQ(connection.platform, context().platforms.at(0));
  EXPECT_EQ(connection.settings,
            (Settings{{"base_url", {"http://127.0.0.1:8701"}}, {"token", {kSecret}}, {"version", {"v2"}}}));
}

TEST(Connection, MistakesAreNamed) {
  expect_mistake("connections:\n  c: {platform: acne, token: x}", 2, "unknown platform `acne`", "`acme`");
  expect_mistake("connections:\n  c: {platfrom: acme}", 2, "unknown key `platfrom`", "`platform`");
  expect_mistake("connections:\n  c: {token: x}", 2, "needs `platform`", "acme, zenith");
  expect_mistake("connections:\n  c: s3cr3t", 2, "must hold keys");
  expect_mistake("connections:\n  '': {platform: acme}", 2, "cannot be a name");
  expect_mistake(with_connection("tokn: s3cr3t"), 2, "unknown key `tokn`", "`token`");
  expect_mistake(with_connection("token: [s3cr3t]"), 2, "single value");
  expect_mistake(with_connection("token: null"), 2, "lacks a value");
  expect_mistake(with_connection("token: ' '"), 2, "is empty");
  expect_mistake(with_connection("version: '${TOKEN}'"), 2, "right form", R"(v\d+)");
}

TEST(Variables, AreExpandedOnce) {
  EXPECT_EQ(value_of("token", "a${TOKEN}b${ZONE}"), "as3cr3tbAsia/Tokyo");
  EXPECT_EQ(value_of("token", "$${TOKEN} $5 $$"), "${TOKEN} $5 $$");
  EXPECT_EQ(value_of("base_url", "${LOCAL_URL}"), "http://127.0.0.1:8701");
  expect_mistake(with_connection("token: '${s3cr3t'"), 2, "starts no variable", "`$${`");
}

TEST(Variables, ThatAreMissingOnlyMakeTheirEntryUnusable) {
  const auto [definitions, diagnostics] = read(R"(connections:
  c: {platform: acme, token: "${NOPE}"}
destinations:
  d: {type: cloud, project: "${EMPTY}"}
transfers: {x: {connection: c}})");
  EXPECT_EQ(diagnostics, Diagnostics());
  EXPECT_FALSE(definitions.connections.at(0).settings.contains("token"));
  EXPECT_EQ(definitions.connections.at(0).unusable.size(), 1);
  EXPECT_EQ(definitions.destinations.at(0).location, "");
  EXPECT_THAT(
      config::check_readiness(definitions),
      ElementsAre(
          FieldsAre(Severity::error, HasSubstr("`NOPE`, which is not set"), HasSubstr("export"), 2, ::testing::_),
          FieldsAre(Severity::error, HasSubstr("`EMPTY`, which is empty"), HasSubstr("export"), 4, ::testing::_)));
}

TEST(Variables, ThatWillNotBeExpandedDrawAWarning) {
  EXPECT_THAT(
      read(with_connection("token: $TOKEN")).diagnostics,
      ElementsAre(FieldsAre(Severity::warning, HasSubstr("as it stands"), HasSubstr("braces"), 2, ::testing::_)));
  EXPECT_THAT(
      read(with_table("preset: daily, filters: {field: age, op: equals, value: '${TOKEN}'}")).diagnostics,
      ElementsAre(FieldsAre(Severity::warning, HasSubstr("as it stands"), HasSubstr("value itself"), 3, ::testing::_)));
  expect_mistake(with_transfer("accounts: '${TOKEN}'"), 3, "not an account id", "write the id itself");
}

TEST(BaseUrl, HasOneSpelling) {
  EXPECT_EQ(value_of("base_url", "HTTPS://Api.Example.com:443/"), "https://api.example.com");
  EXPECT_EQ(value_of("base_url", "http://LOCALHOST:81"), "http://localhost:81");
  EXPECT_EQ(value_of("base_url", "http://127.9.9.9"), "http://127.9.9.9");
  EXPECT_EQ(value_of("base_url", "http://[0:0:0:0:0:0:0:1]:9"), "http://[::1]:9");
}

TEST(BaseUrl, RefusesWhatCouldLeakCredentials) {
  const auto expect_refused = [](std::string_view url, std::string_view cause) {
    expect_mistake(with_connection(formatted("base_url: '{}'", url)), 2, cause);
  };
  for (const auto* host : {"example.com", "127.0.0.1.example.com", "localhost.example.com", "128.0.0.1", "[::2]"}) {
    expect_refused(formatted("http://{}", host), "unencrypted");
  }
  expect_refused("http://127.0.0.1@example.com", "user name");
  expect_refused("https://me:s3cr3t@example.com", "user name");
  expect_refused("https://example.com/v2", "more than a scheme");
  expect_refused("https://example.com?token=s3cr3t", "more than a scheme");
  expect_refused("http://example.com#@127.0.0.1", "more than a scheme");
  expect_refused("example.com", "not a web address");
  expect_refused("ftp://localhost", "not a web address");
  expect_refused("${TOKEN}", "not a web address");
}

TEST(Destination, HasItsSettingsZoneAndLocation) {
  const auto destination = valid(with_destination("TYPE: Cloud, project: p, region: eu, timezone: europe/madrid"));
  EXPECT_THAT(destination.destinations,
              ElementsAre(FieldsAre("d", "cloud", Settings{{"project", {"p"}}, {"region", {"EU"}}}, "p",
                                    find_zone("Europe/Madrid"), Diagnostics())));
  EXPECT_EQ(valid(with_destination("type: file, timezone: '${ZONE}'")).destinations.at(0).timezone->name(),
            "Asia/Tokyo");
}

TEST(Destination, IsImplicitWhenNoneIsDefined) {
  EXPECT_THAT(valid("connections:\ndestinations:").destinations,
              ElementsAre(FieldsAre("default", "file", Settings{{"path", {"warehouse.db"}}, {"schema", {"main"}}},
                                    "warehouse.db#main", find_zone("UTC"), Diagnostics())));
}

TEST(Destination, MistakesAreNamed) {
  expect_mistake(with_destination("path: x"), 2, "needs `type`", "file, cloud");
  expect_mistake(with_destination("type: cloud"), 2, "needs `project`");
  expect_mistake(with_destination("type: cloud, projet: p"), 2, "unknown key `projet`", "`project`");
  expect_mistake(with_destination("type: cloud, project: p, region: Mars"), 2, "`Mars`", "EU, US");
  expect_mistake(with_destination("type: cloud, project: p, region: '${REGION}'"), 2, "unknown value", "EU, US");
  expect_mistake(with_destination("type: file, timezone: Europe/Madird"), 2, "time zone", "`Europe/Madrid`");
  expect_mistake(with_destination("type: file, timezone: PST"), 2, "time zone", "IANA");
  expect_mistake(with_destination("type: file, timezone: '${TOKEN}'"), 2, "time zone", "IANA");
}

TEST(Options, AreCheckedAndGivenOneSpelling) {
  EXPECT_EQ(table_of("preset: daily, options: {Windows: 7D_Click, page_size: 007, archived: Yes}").query.options,
            (Settings{{"windows", {"7d_click"}}, {"page_size", {"7"}}, {"archived", {"true"}}}));
  expect_mistake(with_table("preset: daily, options: {windows: [7d_clik]}"), 3, "`7d_clik`", "`7d_click`");
  expect_mistake(with_table("preset: daily, options: {windows: '7d_click, 1d_view'}"), 3, "takes a list", "[a, b]");
  expect_mistake(with_table("preset: daily, options: {page_size: 501}"), 3, "from 1 to 500");
  expect_mistake(with_table("preset: daily, options: {archived: maybe}"), 3, "neither true nor false");
  expect_mistake(with_table("preset: daily, options: {window: 7d_click}"), 3, "unknown key", "`windows`");
}

}  // namespace
}  // namespace millrace::testing
