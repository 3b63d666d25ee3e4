#include "sandbox/oauth/oauth_sandbox.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/base64.h"
#include "base/format.h"
#include "base/hashing.h"
#include "base/text.h"
#include "sandbox/kit/json_text.h"

namespace millrace::sandbox {
namespace {

constexpr std::chrono::minutes kCodeLife{5};

HttpReply refusal(std::string_view error, int status = 400) {
  return {.status = status, .body = make_body(formatted(R"({{"error":"{}"}})", error))};
}

bool proves(const std::string& verifier, const std::string& challenge) {
  std::string digest;
  for (const char byte : from_base64(challenge).value_or("")) {
    digest += formatted("{:02x}", static_cast<unsigned char>(byte));
  }
  return verifier.size() >= 43 && verifier.size() <= 128 && digest == sha256_hex(verifier);
}

std::string form_unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = text[at] == '+' ? ' ' : text[at];
    if (byte == '%' && at + 2 < text.size()) {
      std::from_chars(&text[at + 1], &text[at + 2] + 1, byte, 16);
      at += 2;
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

// The id and the secret, or less if the header is malformed.
std::vector<std::string> client_in(std::string header) {
  constexpr std::string_view kScheme = "Basic ";
  if (!header.starts_with(kScheme) || (header.size() - kScheme.size()) % 4 != 0) return {};
  if (header.contains('-') || header.contains('_')) return {};
  std::erase(header, '=');
  std::ranges::replace(header, '+', '-');
  std::ranges::replace(header, '/', '_');
  auto parts = split(from_base64(header.substr(kScheme.size())).value_or(""), ':');
  std::ranges::transform(parts, parts.begin(), form_unescaped);
  return parts;
}

// With characters that need escaping in a URL, as real ones have.
std::string new_secret(std::string_view kind) {
  return formatted("{}/{}+=", kind, random_token());
}

}  // namespace

void OAuthSandbox::intercept(Interceptor interceptor) {
  const std::scoped_lock lock(mutex_);
  interceptor_ = std::move(interceptor);
}

void OAuthSandbox::expire_access_tokens() {
  const std::scoped_lock lock(mutex_);
  for (Issued& token : access_tokens_ | std::views::values) token.expires_at = Instant::min();
}

void OAuthSandbox::revoke_grants() {
  const std::scoped_lock lock(mutex_);
  for (Grant& grant : grants_) grant.revoked = true;
}

int OAuthSandbox::refreshes() const {
  const std::scoped_lock lock(mutex_);
  return refreshes_;
}

std::vector<std::string> OAuthSandbox::secrets() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> all{options_.client_secret};
  for (const auto* issued : {&codes_, &access_tokens_, &refresh_tokens_}) all.append_range(*issued | std::views::keys);
  return all;
}

HttpReply OAuthSandbox::serve(const HttpRequest& request) {
  std::unique_lock lock(mutex_);
  if (entry_of(request.params, "grant_type") == "refresh_token") ++refreshes_;
  if (const Interceptor interceptor = interceptor_) {
    lock.unlock();
    if (auto reply = interceptor(request)) return *std::move(reply);
    lock.lock();
  }
  if (request.method == "GET" && request.path == "/authorize") return authorize(request.params);
  if (request.method == "POST" && request.path == "/token") return answer_token_request(request);
  if (request.method != "GET" || !request.path.starts_with("/api/")) return refusal("not_found", 404);
  const auto words = split(entry_of(request.headers, "authorization"), ' ');
  const bool is_allowed = words.size() == 2 && words[0] == "Bearer" && find_live(access_tokens_, words[1]) != nullptr;
  return is_allowed ? HttpReply{.body = make_body("ok")} : refusal("invalid_token", 401);
}

HttpReply OAuthSandbox::authorize(const TextMap& query) {
  const auto asked = [&](const char* name) { return entry_of(query, name); };
  if (asked("client_id") != options_.client_id) return refusal("invalid_client");
  if (asked("response_type") != "code") return refusal("unsupported_response_type");
  if (asked("redirect_uri").empty() || asked("state").empty() || asked("code_challenge_method") != "S256" ||
      query.contains("client_secret") || query.contains("code_verifier")) {
    return refusal("invalid_request");
  }
  auto scopes = split(asked("scope"), ' ');
  std::erase(scopes, options_.withheld_scope);
  const std::string code = new_secret("code");
  codes_[code] = {grants_.size(), clock_.now() + kCodeLife};
  grants_.push_back({asked("redirect_uri"), asked("code_challenge"), join(scopes, " ")});
  const std::string answer = to_query_string({{"code", code}, {"state", asked("state")}});
  return {.status = 302, .headers = {{"Location", asked("redirect_uri") + '?' + answer}}};
}

bool OAuthSandbox::is_client(const HttpRequest& request) const {
  if (options_.basic_auth) {
    return client_in(entry_of(request.headers, "authorization")) ==
               std::vector{options_.client_id, options_.client_secret} &&
           !request.params.contains("client_secret");
  }
  return !request.headers.contains("authorization") && entry_of(request.params, "client_id") == options_.client_id &&
         entry_of(request.params, "client_secret") == options_.client_secret;
}

HttpReply OAuthSandbox::answer_token_request(const HttpRequest& request) {
  const auto sent = [&](const char* name) { return entry_of(request.params, name); };
  if (!entry_of(request.headers, "content-type").starts_with("application/x-www-form-urlencoded")) {
    return refusal("invalid_request");
  }
  if (!is_client(request)) return refusal("invalid_client", 401);
  const bool refreshes = sent("grant_type") == "refresh_token";
  if (!refreshes && sent("grant_type") != "authorization_code") return refusal("unsupported_grant_type");
  Issued* basis = refreshes ? find_live(refresh_tokens_, sent("refresh_token")) : find_live(codes_, sent("code"));
  if (basis == nullptr) return refusal("invalid_grant");
  basis->spent = !refreshes || options_.rotates;
  const Grant& grant = grants_.at(basis->grant);
  if (!refreshes && (sent("redirect_uri") != grant.redirect_uri || !proves(sent("code_verifier"), grant.challenge))) {
    return refusal("invalid_grant");
  }
  return issue_tokens(basis->grant, basis->spent);
}

OAuthSandbox::Issued* OAuthSandbox::find_live(std::map<std::string, Issued>& issued, const std::string& text) {
  const auto found = issued.find(text);
  if (found == issued.end()) return nullptr;
  Grant& grant = grants_.at(found->second.grant);
  grant.revoked = grant.revoked || found->second.spent;
  return grant.revoked || clock_.now() >= found->second.expires_at ? nullptr : &found->second;
}

HttpReply OAuthSandbox::issue_tokens(std::size_t grant, bool with_refresh_token) {
  const std::string access_token = new_secret("access");
  access_tokens_[access_token] = {grant, clock_.now() + options_.access_life};
  std::string body = formatted(R"({{"access_token":"{}","token_type":"Bearer","expires_in":{},"scope":{})",
                               access_token, options_.access_life.count(), json_string(grants_.at(grant).scope));
  if (with_refresh_token) {
    const std::string refresh_token = new_secret("refresh");
    const auto& life = options_.refresh_life;
    refresh_tokens_[refresh_token] = {grant, life ? clock_.now() + *life : Instant::max()};
    body += formatted(R"(,"refresh_token":"{}")", refresh_token);
    if (life) body += formatted(R"(,"refresh_token_expires_in":{})", life->count());
  }
  return {.body = make_body(body + '}')};
}

}  // namespace millrace::sandbox
