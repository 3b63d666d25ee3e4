#include "base/format.h"
#include "base/hashing.h"
#include "http/curl_transport.h"
#include "model/json.h"
#include "notify/channels.h"

namespace millrace::notify {
namespace {

constexpr std::size_t kLargestReply = std::size_t{1} << 20U;

// Slack takes `<...>` for a link or a mention, and has these three escapes only.
std::string escaped_for_slack(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    escaped += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : std::string(1, letter);
  }
  return escaped;
}

std::string body_of(const Sending& sending) {
  std::string text =
      escaped_for_slack(printable(sending.message.title) + "\n" + join(detail_lines(sending.message), "\n"));
  if (!sending.link.empty()) text += formatted("\n<{}|Open Millrace>", escaped_for_slack(sending.link));
  Json body{{"text", text}};
  body.update(Json::parse(to_document(sending.message)));
  body["link"] = sending.link;
  return dump(body);
}

// The receiver's own words are left out, as they may repeat the address.
Error refusal(int status) {
  const std::string cause = formatted("the webhook answered with status {}", status);
  if (status == 400 || status == 413 || status == 422) {
    return {ErrorKind::bad_data, cause, "check that it takes JSON with a `text`, and has the same `signing_secret`"};
  }
  if (status == 408 || status == 429 || status >= 500) return {ErrorKind::transient, cause, "check the receiver"};
  return {
      ErrorKind::definition, cause,
      status < 400 ? "redirects are not followed: set `url` to the final address" : "check `url` and `signing_secret`"};
}

// Nor are libcurl's words passed on, as they name the host.
Error failure(const Error& error) {
  if (error.kind() == ErrorKind::cancelled) return error;
  if (error.kind() == ErrorKind::definition) {
    return {error.kind(), "the webhook's certificate cannot be verified",
            "check `url`; for a private authority, set `SSL_CERT_FILE` to a bundle with its certificate"};
  }
  return {ErrorKind::transient,
          formatted("the webhook could not be reached, or gave no whole reply within {}",
                    count_of(kSendTimeout.count(), "second")),
          "check `url`, the receiver and the network"};
}

}  // namespace

std::string post_to_webhook(const Sending& sending) {
  const std::string body = body_of(sending);
  const std::string timestamp =
      std::to_string(std::chrono::floor<std::chrono::seconds>(sending.now).time_since_epoch().count());
  http::Request request{.method = http::Method::post,
                        .url = setting(sending.channel, "url"),
                        .headers = {{"Content-Type", "application/json"}, {"X-Millrace-Timestamp", timestamp}},
                        .body = body};
  if (const std::string secret = setting(sending.channel, "signing_secret"); !secret.empty()) {
    request.headers.emplace_back("X-Millrace-Signature", "v1=" + hmac_sha256_hex(secret, timestamp + "." + body));
  }
  http::Response response;
  try {
    http::CurlTransport({kLargestReply, kSendTimeout, kSendTimeout}).send(request, response, sending.stop);
  } catch (const Error& error) {
    throw failure(error);
  }
  if (response.status < 200 || response.status >= 300) throw refusal(response.status);
  return "the webhook took a message";
}

}  // namespace millrace::notify
