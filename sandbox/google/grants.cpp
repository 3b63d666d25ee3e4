#include "sandbox/google/grants.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/base64.h"
#include "base/text.h"
#include "sandbox/google/signing_key.h"

namespace millrace::sandbox::google {
namespace {

using nlohmann::json;

constexpr const char* kKeyId = "5a4db0c5a4db0c5a4db0c5a4db0c5a4db0c5a4db";
constexpr const char* kClientId = "sandbox-client.apps.googleusercontent.com";
constexpr const char* kClientSecret = "sandbox-client-secret";
constexpr const char* kRealTokenUri = "https://oauth2.googleapis.com/token";
constexpr std::int64_t kMaxLifeSeconds = 3600;
constexpr std::int64_t kSkewSeconds = 600;

Grant refuse(const std::string& error, const std::string& description, int status = 400) {
  return {.refusal = OAuthError{status, error, description}};
}

json decode(const std::string& segment) {
  return json::parse(from_base64(segment).value_or(""), nullptr, false);
}

std::string text_in(const json& object, const char* key) {
  return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
}

bool is_timely(const json& claims, Instant now) {
  const auto issued = claims.value("iat", json());
  const auto expires = claims.value("exp", json());
  if (!issued.is_number_unsigned() || !expires.is_number_unsigned()) return false;
  const auto start = issued.get<std::int64_t>();
  const auto end = expires.get<std::int64_t>();
  const auto second = std::chrono::floor<std::chrono::seconds>(now).time_since_epoch().count();
  return start < end && end - start <= kMaxLifeSeconds && start <= second + kSkewSeconds && end > second - kSkewSeconds;
}

Grant judge_claims(const json& claims, const GrantContext& context) {
  if (text_in(claims, "iss") != kServiceAccount) return refuse("invalid_grant", "Invalid grant: account not found");
  if (const auto audience = text_in(claims, "aud"); audience != kRealTokenUri && audience != context.token_uri) {
    return refuse("invalid_grant", "Invalid JWT: Failed audience check.");
  }
  if (!is_timely(claims, context.now)) {
    return refuse("invalid_grant",
                  "Invalid JWT: Token must be a short-lived token (60 minutes) and in a reasonable timeframe. Check "
                  "your iat and exp values in the JWT claim.");
  }
  const auto scopes = split(text_in(claims, "scope"), ' ');
  if (scopes.empty() ||
      !std::ranges::all_of(scopes, [](const auto& scope) { return scope.starts_with(kScopePrefix); })) {
    return refuse("invalid_scope", "Invalid OAuth scope or ID token audience provided.");
  }
  return {.scopes = scopes};
}

Grant judge_assertion(const std::string& assertion, const GrantContext& context) {
  const auto segments = split(assertion, '.');
  if (segments.size() != 3) return refuse("invalid_request", "Bad Request");
  const auto header = decode(segments[0]);
  const auto claims = decode(segments[1]);
  if (!header.is_object() || !claims.is_object()) return refuse("invalid_request", "Bad Request");
  if (context.key_deleted || text_in(header, "alg") != "RS256" ||
      !is_signed(segments[0] + '.' + segments[1], from_base64(segments[2]).value_or(""))) {
    return refuse("invalid_grant", "Invalid JWT Signature.");
  }
  return judge_claims(claims, context);
}

Grant judge_refresh(const TextMap& form, const GrantContext& context) {
  if (entry_of(form, "client_id") != kClientId) return refuse("invalid_client", "The OAuth client was not found.", 401);
  if (!form.contains("client_secret")) return refuse("invalid_request", "client_secret is missing.");
  if (form.at("client_secret") != kClientSecret) return refuse("invalid_client", "Unauthorized", 401);
  if (entry_of(form, "refresh_token") != kRefreshToken) return refuse("invalid_grant", "Bad Request");
  if (context.refresh_token_revoked) return {.refusal = OAuthError{}};
  return {.scopes = {kEveryCloudApi}};
}

}  // namespace

std::string service_account_key(const std::string& project, const std::string& token_uri) {
  return json{{"type", "service_account"},        {"project_id", project},           {"private_key_id", kKeyId},
              {"private_key", private_key_pem()}, {"client_email", kServiceAccount}, {"token_uri", token_uri}}
      .dump(2);
}

std::string authorized_user_file(const std::string& token_uri) {
  return json{{"type", "authorized_user"},
              {"client_id", kClientId},
              {"client_secret", kClientSecret},
              {"refresh_token", kRefreshToken},
              {"token_uri", token_uri}}
      .dump(2);
}

Grant judge_grant(const HttpRequest& request, const GrantContext& context) {
  const auto type = entry_of(request.params, "grant_type");
  if (type == "refresh_token") return judge_refresh(request.params, context);
  if (type == "urn:ietf:params:oauth:grant-type:jwt-bearer") {
    return judge_assertion(entry_of(request.params, "assertion"), context);
  }
  return refuse("unsupported_grant_type", "Invalid grant_type: " + type);
}

}  // namespace millrace::sandbox::google
