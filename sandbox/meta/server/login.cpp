#include "sandbox/meta/server/login.h"

#include <algorithm>

#include "base/base64.h"
#include "base/format.h"
#include "base/hashing.h"
#include "base/text.h"
#include "sandbox/kit/loopback_server.h"
#include "sandbox/meta/graph/refusal.h"

namespace millrace::sandbox::meta {
namespace {

using std::chrono::seconds;

constexpr std::chrono::minutes kCodeLife{10};
constexpr seconds kShortLife = std::chrono::hours(2);
constexpr seconds kLongLife = Days(60);

std::string token_of(const Request& request) {
  constexpr std::string_view kScheme = "Bearer ";
  const auto header = request.header("authorization");
  return header.starts_with(kScheme) ? header.substr(kScheme.size()) : request.param("access_token");
}

// Meta insists on https, but for `localhost` while an app is in development. The double adds 127.0.0.1, to stand in
// for a public address.
bool may_return_to(const std::string& uri) {
  return uri.starts_with("https://") || uri.starts_with("http://localhost:") || uri.starts_with("http://127.0.0.1:");
}

bool asks_for_ads(const Request& request) {
  std::string scope = request.param("scope");
  std::ranges::replace(scope, ' ', ',');
  return std::ranges::contains(split(scope, ','), std::string_view("ads_read"));
}

Refusal bad_code(int subcode, const char* message) {
  return Refusal({.code = 100, .subcode = subcode, .message = message});
}

}  // namespace

Login::Login(const MetaOptions& options) : options_(options), tokens_{{options.token, {}}} {}

HttpReply Login::answer(const Request& request) {
  if (request.endpoint == Endpoint::dialog) return show_dialog(request);
  return {.body = make_body(request.endpoint == Endpoint::token ? exchange(request) : debug(request))};
}

void Login::authenticate(const Request& request) const {
  const auto text = token_of(request);
  if (text.empty()) throw Refusal({.code = 104, .message = "An access token is required to request this resource"});
  const Token token = live_token(text, request.time);
  if (!token.reads_ads && request.endpoint != Endpoint::me) {
    throw Refusal({.status = 403, .code = 200, .message = "(#200) Missing Permissions"});
  }
  if (options_.app_secret.empty()) return;
  const auto proof = request.param("appsecret_proof");
  if (proof.empty()) {
    throw Refusal({.code = 100, .message = "API calls from the server require an appsecret_proof argument"});
  }
  if (proof != hmac_sha256_hex(options_.app_secret, text)) {
    throw Refusal({.code = 100, .message = "Invalid appsecret_proof provided in the API argument"});
  }
}

std::string Login::issue_token(Instant expires_at, bool reads_ads) {
  const std::scoped_lock lock(mutex_);
  return tokens_.emplace("EAA" + sha256_hex(random_token()), Token{expires_at, reads_ads}).first->first;
}

void Login::expire_token_at(const std::string& token, Instant instant) {
  const std::scoped_lock lock(mutex_);
  tokens_.at(token).expires_at = instant;
}

Login::Token Login::live_token(const std::string& text, Instant now) const {
  const std::scoped_lock lock(mutex_);
  const auto found = tokens_.find(text);
  if (found == tokens_.end()) {
    throw Refusal({.code = 190, .message = "Invalid OAuth access token - Cannot parse access token"});
  }
  if (now >= found->second.expires_at) throw Refusal(expired_token());
  return found->second;
}

void Login::require_app_id(const Request& request) const {
  if (options_.app_secret.empty() || request.param("client_id") != options_.app_id) {
    throw Refusal({.code = 101, .message = "Error validating application. Invalid application ID."});
  }
}

HttpReply Login::show_dialog(const Request& request) {
  require_app_id(request);
  const std::string uri = request.param("redirect_uri");
  if (!may_return_to(uri)) throw Refusal({.code = 191, .message = "Can't load URL: the redirect URI is not allowed"});
  if (request.params.contains("response_type") && request.param("response_type") != "code") {
    throw Refusal(invalid_parameter("The sandbox serves only response_type=code"));
  }
  const Consent consent = consent_;
  TextMap answer{
      {"error", "access_denied"}, {"error_reason", "user_denied"}, {"error_description", "Permissions error"}};
  if (consent != Consent::declines) {
    answer = {{"code", "AQ" + random_token()}};
    const std::scoped_lock lock(mutex_);
    codes_[answer["code"]] = {uri, request.time + kCodeLife, consent == Consent::agrees && asks_for_ads(request)};
  }
  if (request.params.contains("state")) answer["state"] = request.param("state");
  return {
      .status = 302,
      .headers = {{"Location", formatted("{}{}{}#_=_", uri, uri.contains('?') ? '&' : '?', to_query_string(answer))}}};
}

Login::Token Login::redeem(const Request& request) {
  const std::scoped_lock lock(mutex_);
  const auto found = codes_.find(request.param("code"));
  if (found == codes_.end()) throw bad_code(0, "Invalid verification code format.");
  Code& code = found->second;
  if (request.time >= code.expires_at) throw bad_code(36007, "This authorization code has expired.");
  if (request.param("redirect_uri") != code.redirect_uri) {
    throw bad_code(36008, "Error validating verification code. The redirect_uri is not that of the dialog.");
  }
  if (std::exchange(code.used, true)) throw bad_code(36009, "This authorization code has been used.");
  return {.reads_ads = code.reads_ads};
}

std::string Login::exchange(const Request& request) {
  require_app_id(request);
  if (request.param("client_secret") != options_.app_secret) {
    throw Refusal({.code = 1, .message = "Error validating client secret."});
  }
  const std::string grant = request.param("grant_type");
  const bool prolongs = grant == "fb_exchange_token";
  if (!prolongs && !grant.empty() && grant != "authorization_code") throw bad_code(0, "Invalid grant_type");
  const Token basis = prolongs ? live_token(request.param("fb_exchange_token"), request.time) : redeem(request);
  const seconds life = prolongs ? kLongLife : kShortLife;
  return formatted(R"({{"access_token":"{}","token_type":"bearer","expires_in":{}}})",
                   issue_token(request.time + life, basis.reads_ads), life.count());
}

std::string Login::debug(const Request& request) const {
  if (const std::string asker = token_of(request); !asker.contains('|')) {
    authenticate(request);
    if (asker != options_.token) {
      throw Refusal(invalid_parameter(
          "You must provide an app access token, or a user access token that is an owner or developer of the app"));
    }
  } else if (options_.app_secret.empty() || asker != options_.app_id + '|' + options_.app_secret) {
    throw Refusal({.code = 190, .message = "Invalid OAuth access token signature."});
  }
  const std::string input = request.param("input_token");
  if (input.empty()) throw Refusal(invalid_parameter("The parameter input_token is required"));
  try {
    const auto [expires_at, reads_ads] = live_token(input, request.time);
    const bool lasts = expires_at == Instant::max();
    return formatted(
        R"({{"data":{{"app_id":"{}","type":"{}","expires_at":{},"is_valid":true,"scopes":[{}"public_profile"]}}}})",
        options_.app_id, lasts ? "SYSTEM_USER" : "USER",
        lasts ? 0 : std::chrono::floor<seconds>(expires_at).time_since_epoch().count(),
        reads_ads ? R"("ads_read",)" : "");
  } catch (const Refusal& dead) {
    return formatted(
        R"({{"data":{{"error":{{"code":190,"subcode":{},"message":"{}"}},"is_valid":false,"scopes":[]}}}})",
        dead.error().subcode, dead.error().message);
  }
}

}  // namespace millrace::sandbox::meta
