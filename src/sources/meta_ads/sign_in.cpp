#include "sources/meta_ads/sign_in.h"

#include <algorithm>

#include "base/format.h"
#include "base/hashing.h"
#include "http/client.h"
#include "http/memory_ledger.h"
#include "sources/meta_ads/graph_replies.h"

namespace millrace::meta_ads {
namespace {

using http::Refusal;
using http::SignInContext;
using http::Tokens;
using kit::Json;

constexpr const char* kScope = "ads_read";
constexpr double kLatestExpiry = 1e11;  // Seconds. Anything later is no date.

Refusal wrong_app(const std::string& said) {
  return {.kind = ErrorKind::definition,
          .cause = "Meta does not accept the app",
          .fix = "check that `app_id` and `app_secret` are those of the app that makes the token",
          .said = said};
}

// The codes that mean something else here than for other calls.
std::optional<Refusal> explain_exchange(const http::Response& reply) {
  kit::JsonParser parser;
  const Json body = parser.parse(reply.body);
  if (!body["error"].is_object()) return std::nullopt;
  const int code = code_in(body["error"]["code"]);
  const std::string message = body["error"]["message"].text();
  if (code == 101 || code == 191 || message.contains("client secret")) return wrong_app(message);
  Refusal refusal = judge(reply, body, false).refusal.value();
  refusal.timed_out = false;  // There is no smaller request to make.
  if (refusal.kind == ErrorKind::throttled || refusal.kind == ErrorKind::transient) return refusal;
  return Refusal{.kind = ErrorKind::auth,
                 .cause = formatted("Meta gives no token (code {})", code),
                 .fix = http::kReplaceCredentials,
                 .said = message};
}

// Meta answers with status 200 about a token that is no good.
std::optional<Refusal> judge_inspection(const http::Response& reply, Json body, bool as_app) {
  const Json facts = body["data"];
  auto refusal = judge(reply, body, static_cast<bool>(facts["is_valid"])).refusal;
  if (refusal && as_app && (refusal->kind == ErrorKind::auth || refusal->kind == ErrorKind::definition) &&
      body["error"]) {
    return wrong_app(refusal->said);
  }
  if (refusal || facts["is_valid"].is_true()) return refusal;
  const Json error = facts["error"];
  return classify({.code = 190, .subcode = code_in(error["subcode"]), .message = error ? error["message"].text() : ""});
}

Tokens with_facts(Tokens tokens, Json facts) {
  if (const auto seconds = facts["expires_at"].number()) {
    tokens.expires_at = std::nullopt;
    if (*seconds > 0 && *seconds < kLatestExpiry) {
      tokens.expires_at = Instant(std::chrono::seconds(static_cast<std::int64_t>(*seconds)));
    }
  }
  if (facts["scopes"].is_array()) tokens.scopes = facts["scopes"].texts();
  // The right to manage ads includes that to read them.
  if (tokens.scopes && std::ranges::contains(*tokens.scopes, std::string_view("ads_management")) &&
      !std::ranges::contains(*tokens.scopes, std::string_view(kScope))) {
    tokens.scopes->emplace_back(kScope);
  }
  return tokens;
}

class FacebookLogin final : public http::SignIn {
 public:
  [[nodiscard]] http::OAuth oauth(const Settings& settings) const override {
    const std::string base_url = setting(settings, "base_url");
    return {
        .authorize_url = formatted("{}/{}/dialog/oauth", base_url == kGraphUrl ? "https://www.facebook.com" : base_url,
                                   setting(settings, "api_version")),
        .token_url = graph_root(settings) + "oauth/access_token",
        .client_id = setting(settings, "app_id"),
        .client_secret = http::secret_setting(settings, "app_secret"),
        .app_settings = "`app_id` and `app_secret`",
        .scopes = {kScope},
        .scope_separator = ",",
        // Otherwise a permission that was once declined is not asked for again.
        .consent_parameters = {{"auth_type", "rerequest"}},
        .loopback_host = "localhost"};
  }

  [[nodiscard]] Tokens redeem(const SignInContext& context, const std::string& code,
                              const http::CodeBinding& binding) const override {
    return exchange(context, {{"redirect_uri", binding.redirect_uri}, {"code", code}}, code);
  }

  [[nodiscard]] Tokens inspect(const SignInContext& context, const Tokens& tokens) const override {
    if (oauth(context.settings).has_app()) return debug_token(context, tokens);
    try {
      return debug_token(context, tokens);
    } catch (const Error& error) {
      // A token may look at itself only if its user has a role in the app.
      if (error.kind() != ErrorKind::definition && error.kind() != ErrorKind::permission) throw;
      return tokens;
    }
  }

  [[nodiscard]] Tokens prolong(const SignInContext& context, const Tokens& tokens) const override {
    const bool is_short_lived = tokens.expires_at && *tokens.expires_at < context.clock.now() + Days(1);
    if (!is_short_lived || !oauth(context.settings).has_app()) return tokens;
    const http::Pairs grant{{"grant_type", "fb_exchange_token"}, {"fb_exchange_token", tokens.access_token}};
    return debug_token(context, exchange(context, grant, tokens.access_token));
  }

 private:
  [[nodiscard]] http::Credentials present(const Settings& settings, const std::string& token) const override {
    http::Credentials signing = SignIn::present(settings, token);
    if (const std::string secret = http::secret_setting(settings, "app_secret"); !secret.empty()) {
      signing.secrets.push_back(hmac_sha256_hex(secret, token));
      signing.parameters.emplace_back("appsecret_proof", signing.secrets.back());
    }
    return signing;
  }

  [[nodiscard]] Tokens exchange(const SignInContext& context, const http::Pairs& grant,
                                const std::string& secret) const {
    const http::OAuth app = oauth(context.settings);
    http::TokenRequest asking{.request = {.url = app.token_url, .parameters = grant},
                              .secrets = {secret, app.client_secret},
                              .remedy = context.remedy,
                              .explain = explain_exchange};
    asking.request.parameters.emplace_back("client_id", app.client_id);
    asking.request.parameters.emplace_back("client_secret", app.client_secret);
    asking.secrets.append_range(context.secrets);
    return http::request_tokens(asking, context.transport, context.clock, context.stop);
  }

  [[nodiscard]] Tokens debug_token(const SignInContext& context, const Tokens& tokens) const {
    const http::OAuth app = oauth(context.settings);
    http::Credentials asker = credentials(context.settings, tokens, context.remedy);
    asker.secrets.append_range(context.secrets);
    if (app.has_app()) {
      asker.headers.clear();
      asker.parameters = {{"access_token", app.client_id + '|' + app.client_secret}};
    }
    http::MemoryLedger ledger;
    http::Client client({"Meta", context.clock, context.transport, ledger}, http::fixed_credentials(asker), 1);
    kit::JsonParser parser;
    Json body;
    http::Response response;
    client.send({.request = {.url = graph_root(context.settings) + "debug_token",
                             .parameters = {{"input_token", tokens.access_token}}},
                 .stop = context.stop,
                 .judge =
                     [&](const http::Response& reply) {
                       body = parser.parse(reply.body);
                       return http::Verdict{.refusal = judge_inspection(reply, body, app.has_app())};
                     }},
                response);
    return with_facts(tokens, body["data"]);
  }
};

}  // namespace

const http::SignIn& facebook_login() {
  static const FacebookLogin kLogin;
  return kLogin;
}

std::string graph_root(const Settings& settings) {
  return formatted("{}/{}/", setting(settings, "base_url"), setting(settings, "api_version"));
}

}  // namespace millrace::meta_ads
