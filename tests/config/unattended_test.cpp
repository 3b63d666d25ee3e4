#include <gmock/gmock.h>

#include "fixture.h"

namespace millrace::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

// The channel is on line 4.
std::string with_channel(const std::string& keys) {
  return with_transfer("accounts: all") + "notifications: {n: {" + keys + "}}\n";
}

std::string with_mail(const std::string& keys) {
  return with_channel("type: smtp, from: a@example.com, to: [b@example.com], " + keys);
}

TEST(ServerSection, HasDefaults) {
  for (const std::string section : {"", "server:", "server: {keep_runs: }"}) {
    EXPECT_THAT(valid(with_transfer("accounts: all") + section).server,
                FieldsAre("", 4, FieldsAre(365, 1000), ElementsAre()));
  }
  EXPECT_THAT(valid("server: {public_url: 'HTTPS://Data.example.com/', workers: 2, keep_runs: {count: 50}}").server,
              FieldsAre("https://data.example.com", 2, FieldsAre(365, 50), ElementsAre()));
}

TEST(ServerSection, NamesEachMistake) {
  expect_mistake("server: {workers: 0}", 1, "from 1 to 64");
  expect_mistake("server: {keep_runs: 90 days}", 1, "an age and a count", "{days: 90, count: 500}");
  expect_mistake("server:\n  keep_runs: {days: -1}", 2, "`days` must be");
  expect_mistake("server: {public_url: 'http://data.example.com'}", 1, "unencrypted");
  expect_mistake("server: {port: 80}", 1, "unknown key `port`", "serve --port");
}

TEST(Channels, FilterByEventAndTransfer) {
  const ChannelDefinition channel =
      valid(with_channel("type: Webhook, url: ' https://example.com/a?b=c ', events: [Failure, stale], transfers: X"))
          .notifications.at(0);
  EXPECT_EQ(setting(channel.settings, "url"), "https://example.com/a?b=c");
  EXPECT_THAT(channel.events, ElementsAre(Event::failure, Event::stale));
  EXPECT_THAT(channel.transfers, ElementsAre("x"));
  expect_mistake(with_mail("host: h, events: [failed]"), 4, "unknown event `failed`");
  expect_mistake(with_mail("host: h, events: []"), 4, "`events` is empty");
  expect_mistake(with_mail("host: h, transfers: [y]"), 4, "unknown transfer `y`");
}

TEST(Channels, AWebhookIsEncryptedOffThisMachine) {
  valid(with_channel("type: webhook, url: 'http://127.0.0.1:9/s3cr3t'"));
  expect_mistake(with_channel("type: webhook, url: 'http://example.com/s3cr3t'"), 4, "unencrypted");
  expect_mistake(with_channel("type: webhook, url: 'http://localhost:s3cr3t@example.com/'"), 4,
                 "user name or password");
  expect_mistake(with_channel("type: webhook, url: 'example.com/s3cr3t'"), 4, "not a web address");
  expect_mistake(with_channel("type: webhook, url: 'https://example.com/a s3cr3t'"), 4, "not a web address");
  expect_mistake(with_channel("type: webhook"), 4, "needs `url`");
}

TEST(Channels, MailIsEncryptedOffThisMachine) {
  const auto way = [](const std::string& keys) {
    const Settings settings = valid(with_mail(keys)).notifications.at(0).settings;
    return setting(settings, "security") + " " + setting(settings, "port");
  };
  EXPECT_EQ(way("host: example.com"), "starttls 587");
  EXPECT_EQ(way("host: example.com, port: 465"), "tls 465");
  EXPECT_EQ(way("host: example.com, security: TLS"), "tls 465");
  EXPECT_EQ(way("host: localhost, security: none"), "none 25");
  expect_mistake(with_mail("host: localhost.example.com, security: none"), 4, "unencrypted");
  expect_mistake(with_mail("host: 'example.com:587'"), 4, "`host` does not have the right form");
  expect_mistake(with_mail("host: h, password: s3cr3t"), 4, "needs `username`");
}

TEST(Channels, AMailAddressCannotHoldAHeader) {
  for (const std::string to : {R"("a@b.c\r\nBcc: d@e.f")", "'Ann <a@b.c>'", "nobody"}) {
    expect_mistake(with_channel("type: smtp, host: h, from: a@b.c, to: " + to), 4, "not a mail address");
  }
}

TEST(Channels, AMissingVariableStopsOnlyItsChannel) {
  EXPECT_THAT(config::check_readiness(
                  valid(with_channel("type: webhook, url: '${UNSET}'") + "server: {public_url: '${EMPTY}'}")),
              ElementsAre(::testing::Field(&Diagnostic::message, HasSubstr("`UNSET`")),
                          ::testing::Field(&Diagnostic::message, HasSubstr("`EMPTY`"))));
}

}  // namespace
}  // namespace millrace::testing
