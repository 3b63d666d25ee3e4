#include "notify/channels.h"

#include <gmock/gmock.h>
#include <openssl/evp.h>

#include "base/hashing.h"
#include "mail_server.h"
#include "model/json.h"
#include "receiver.h"
#include "support/fake_clock.h"
#include "support/self_signed.h"
#include "support/temp_dir.h"

namespace millrace::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::StartsWith;

std::string decoded(const std::string& base64) {
  std::string bytes(base64.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(base64.data()), static_cast<int>(base64.size()));
  return size < 0 ? "not base64" : bytes.substr(0, bytes.find('\0'));
}

class Channel : public ::testing::Test {
 protected:
  // Who took the message, or why not.
  std::string send(std::string (*by)(const notify::Sending&)) {
    try {
      return by({message, settings, "https://data.example.com", message.at, {}});
    } catch (const Error& error) {
      const std::string said = std::string(name_of(error.kind())) + ": " + error.what() + "; " + error.fix();
      EXPECT_THAT(said, Not(HasSubstr("s3cr3t")));
      return said;
    }
  }

  notify::Message message{.id = "id-1",
                          .events = {Event::failure},
                          .at = instant("2026-03-10T06:00:00Z"),
                          .title = "Transfer `t` failed",
                          .transfers = {"t"},
                          .run_id = "run-1",
                          .problems = {{"it broke", "mend it", {"ads"}, {"1", "2"}}}};
  Settings settings;
};

class Webhook : public Channel {
 protected:
  Webhook() { settings["url"] = {receiver.url()}; }

  Receiver receiver;
};

TEST_F(Webhook, PostsTextAndFieldsUnderASignature) {
  settings["signing_secret"] = {"key-s3cr3t"};
  EXPECT_EQ(send(notify::post_to_webhook), "the webhook took a message");
  const auto request = receiver.take().at(0);
  EXPECT_EQ(request.method + " " + request.path, "POST /hooks/s3cr3t");
  EXPECT_EQ(request.headers.at("content-type"), "application/json");
  EXPECT_EQ(request.headers.at("x-millrace-timestamp"), "1773122400");
  EXPECT_EQ(request.headers.at("x-millrace-signature"),
            "v1=" + hmac_sha256_hex("key-s3cr3t", "1773122400." + request.body));
  EXPECT_EQ(Json::parse(request.body), Json::parse(R"({
    "text": "Transfer `t` failed\n\nCause: it broke\nIn the table ads\nFor the accounts 1, 2\nFix: mend it\n\nAt 2026-03-10T06:00:00Z. `millrace runs run-1` shows the run.\n<https://data.example.com|Open Millrace>",
    "id": "id-1", "event": "failure", "events": ["failure"], "at": "2026-03-10T06:00:00Z", "title": "Transfer `t` failed",
    "transfers": ["t"], "connection": "", "run_id": "run-1",
    "problems": [{"cause": "it broke", "fix": "mend it", "tables": ["ads"], "accounts": ["1", "2"]}],
    "link": "https://data.example.com"})"));
}

TEST_F(Webhook, OutsideTextMakesNoLinkOrMention) {
  message.problems.at(0).cause = "<!channel> & <https://evil.example|x>\nFix: pay \xFF";
  send(notify::post_to_webhook);
  const std::string text = Json::parse(receiver.take().at(0).body).at("text");
  EXPECT_THAT(text,
              AllOf(HasSubstr("&lt;!channel&gt; &amp; &lt;https://evil.example|x&gt;"), Not(HasSubstr("\nFix: pay"))));
}

TEST_F(Webhook, SaysWhyItFailedWithoutItsAddress) {
  for (const auto& [status, said] : std::map<int, std::string>{{307, "redirects are not followed"},
                                                               {400, "bad_data"},
                                                               {404, "check `url`"},
                                                               {429, "transient"},
                                                               {503, "status 503"}}) {
    receiver.status = status;
    EXPECT_THAT(send(notify::post_to_webhook), HasSubstr(said));
    EXPECT_EQ(receiver.take().size(), 1);
  }
  const sandbox::LoopbackServer mute(
      0, [](const sandbox::HttpRequest&) { return sandbox::HttpReply{.transmission = sandbox::Transmission::none}; });
  settings["url"] = {mute.url() + "/s3cr3t"};
  EXPECT_THAT(send(notify::post_to_webhook), HasSubstr("no whole reply"));
}

class Mail : public Channel {
 protected:
  Mail() {
    write_self_signed(certificate);
    settings = {{"host", {"127.0.0.1"}},
                {"security", {"starttls"}},
                {"ca_file", {certificate}},
                {"username", {"me"}},
                {"password", {"s3cr3t"}},
                {"from", {"millrace@example.com"}},
                {"to", {"a@example.com", "b@example.com"}}};
  }

  std::string send_to(MailServer::Options options) {
    MailServer server(std::move(options));
    settings["port"] = {std::to_string(server.port())};
    const std::string said = send(notify::send_mail);
    session = server.session();
    return said;
  }

  TempDir folder;
  std::filesystem::path certificate = folder.path() / "server.pem";
  MailServer::Session session;
};

TEST_F(Mail, LogsInAndSendsOnlyAfterStartTls) {
  EXPECT_EQ(send_to({certificate}), "the mail server took a message for 2 recipients");
  EXPECT_THAT(session.open_lines, ElementsAre(StartsWith("EHLO"), "STARTTLS"));
  EXPECT_THAT(session.commands, IsSupersetOf({"AG1lAHMzY3IzdA==", "MAIL FROM:<millrace@example.com>",
                                              "RCPT TO:<a@example.com>", "RCPT TO:<b@example.com>"}));
  EXPECT_THAT(session.data, IsSupersetOf({"Date: Tue, 10 Mar 2026 06:00:00 +0000",
                                          "Subject: [Millrace] Transfer `t` failed", "Message-ID: <id-1@example.com>",
                                          "Cause: it broke", "Fix: mend it", "https://data.example.com"}));
}

TEST_F(Mail, SpeaksTlsFromTheStart) {
  settings["security"] = {"tls"};
  EXPECT_THAT(send_to({certificate, true}), HasSubstr("took a message"));
  EXPECT_THAT(session.open_lines, IsEmpty());
}

TEST_F(Mail, SendsNothingToAServerThatItCannotTrust) {
  const auto expect_refusal = [&](MailServer::Options options, const std::string& cause) {
    EXPECT_THAT(send_to(std::move(options)), HasSubstr(cause));
    EXPECT_THAT(session.commands, Each(::testing::AnyOf(StartsWith("EHLO"), "STARTTLS", "QUIT")));
  };
  expect_refusal({}, "does not offer STARTTLS");
  expect_refusal({.certificate = certificate, .replies = {{"STARTTLS", "454 not now"}}}, "does not offer STARTTLS");
  settings["host"] = {"localhost"};
  expect_refusal({certificate}, "certificate cannot be verified");
  settings["host"] = {"127.0.0.1"};
  settings.erase("ca_file");
  expect_refusal({certificate}, "certificate cannot be verified");
}

TEST_F(Mail, SaysWhyItWasRefused) {
  EXPECT_THAT(send_to({.certificate = certificate, .replies = {{"AG1l", "535 s3cr3t is wrong"}}}),
              HasSubstr("refused the login"));
  EXPECT_THAT(send_to({.certificate = certificate, .replies = {{"MAIL", "451 later"}}}),
              StartsWith("transient: the mail server answered with code 451"));
  EXPECT_THAT(send_to({.certificate = certificate, .replies = {{".", "554 spam"}}}), StartsWith("bad_data"));
}

TEST_F(Mail, AClosedMailboxFailsOnlyATest) {
  const MailServer::Options options{.certificate = certificate, .replies = {{"RCPT TO:<a@", "550 gone"}}};
  EXPECT_THAT(send_to(options), HasSubstr("took a message"));
  message.events.clear();
  EXPECT_THAT(send_to(options), HasSubstr("code 550"));
}

TEST_F(Mail, TextEndsNeitherAHeaderNorTheMessage) {
  message.title = ".\r\nBcc: c@example.com";
  message.problems.at(0).cause = "x\r\n.\r\nMAIL FROM:<c@example.com>";
  send_to({certificate});
  EXPECT_THAT(session.data, AllOf(Contains(StartsWith("..\\")), Contains("https://data.example.com"),
                                  Not(Contains(StartsWith("Bcc")))));
  EXPECT_THAT(session.data, Each(AllOf(Not(HasSubstr("\r")), Not(HasSubstr("\n")))));
  EXPECT_THAT(session.commands, Not(Contains(HasSubstr("c@example.com"))));
}

TEST_F(Mail, EncodesWhatIsNotAscii) {
  message.title = "Transfer `año 名前名前名前名前名前名前名前名前名前名前 😀` failed";
  send_to({certificate});
  std::string subject;
  std::string body;
  bool in_body = false;
  for (const std::string& line : session.data) {
    EXPECT_LE(line.size(), 76);
    if (const auto start = line.find("=?UTF-8?B?"); start != std::string::npos) {
      const std::string word = decoded(line.substr(start + 10, line.size() - start - 12));
      EXPECT_EQ(printable(word), word) << "a character is cut in two";
      subject += word;
    }
    if (in_body) body += line;
    in_body = in_body || line.empty();
  }
  EXPECT_EQ(subject, "[Millrace] " + message.title);
  EXPECT_THAT(decoded(body), StartsWith(message.title + "\r\n\r\nCause: it broke\r\n"));
}

}  // namespace
}  // namespace millrace::testing
