#include "http/oauth.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "http/client.h"
#include "http/memory_ledger.h"

namespace millrace::http {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kLongestReply = std::size_t{64} * 1024;
constexpr double kLongestLifeSeconds = 100.0 * 365 * 24 * 3600;

class TokenTransport final : public Transport {
 public:
  TokenTransport(Transport& real, bool finishes) : real_(real), finishes_(finishes) {}

  void send(const Request& request, Response& response, const std::stop_token& stop) override {
    throw_if_stopped(stop);
    try {
      real_.send(request, response, finishes_ ? std::stop_token() : stop);
    } catch (const Error& error) {
      // There is no smaller request to make.
      if (error.kind() == ErrorKind::too_large) throw Error(ErrorKind::transient, error.what(), "run again later");
      throw;
    }
  }

 private:
  Transport& real_;
  bool finishes_;
};

// Empty unless it is a string or a number.
std::string text_at(const Json& body, const char* key) {
  const auto found = body.find(key);
  if (found == body.end()) return {};
  if (found->is_string()) return found->get<std::string>();
  return found->is_number() ? found->dump() : "";
}

// Some servers say 0 for "never".
std::optional<Instant> expiry_at(const Json& body, const char* key, Instant now) {
  const double seconds = parse_number<double>(text_at(body, key)).value_or(0);
  if (!(seconds > 0 && seconds < kLongestLifeSeconds)) return std::nullopt;
  return now + std::chrono::floor<Duration>(std::chrono::duration<double>(seconds));
}

std::optional<std::vector<std::string>> scopes_in(const Json& body) {
  std::string text = text_at(body, "scope");
  std::ranges::replace(text, ',', ' ');
  auto scopes = split(text, ' ');
  std::erase(scopes, "");
  return scopes.empty() ? std::nullopt : std::optional(scopes);
}

Tokens tokens_in(const Json& body, Instant asked_at) {
  return {.access_token = text_at(body, "access_token"),
          .refresh_token = text_at(body, "refresh_token"),
          .expires_at = expiry_at(body, "expires_in", asked_at),
          .refresh_expires_at = expiry_at(body, "refresh_token_expires_in", asked_at),
          .scopes = scopes_in(body)};
}

Refusal standard_refusal(int status, const Json& body, const std::string& remedy) {
  const std::string code = text_at(body, "error");
  const std::string description = text_at(body, "error_description");
  const auto is_one_of = [&](std::initializer_list<std::string_view> codes) {
    return std::ranges::contains(codes, code);
  };
  const auto refusal = [&](ErrorKind kind, std::string_view cause, std::string fix) {
    return Refusal{.kind = kind,
                   .cause = formatted("the token endpoint {} (HTTP {})", cause, status),
                   .fix = std::move(fix),
                   .said = description.empty() ? code : code + ": " + description,
                   .scope = QuotaScope::connection};
  };
  if (status >= 500 || status == 408 || status == 429 ||
      is_one_of({"internal_failure", "server_error", "temporarily_unavailable"})) {
    return refusal(ErrorKind::transient, "is not available", "run again later");
  }
  if (is_one_of({"invalid_client", "deleted_client", "unauthorized_client", "invalid_scope", "redirect_uri_mismatch",
                 "unsupported_grant_type"})) {
    return refusal(ErrorKind::definition, "does not accept the app",
                   "check the app's id and secret, and its settings at the platform");
  }
  if (!code.empty()) return refusal(ErrorKind::auth, "refused the grant", remedy);
  if (status / 100 == 3) return refusal(ErrorKind::definition, "redirects, which is not followed", "check its address");
  // With no OAuth error in it, this may be a proxy's reply, and says nothing about the grant.
  return refusal(ErrorKind::transient, "gave no token",
                 "run again later; if it lasts, check its address and any proxy");
}

bool is_usable(const Tokens& tokens) {
  const std::string both = tokens.access_token + tokens.refresh_token;
  return !tokens.access_token.empty() && printable(both) == both;
}

}  // namespace

Tokens request_tokens(const TokenRequest& request, Transport& transport, Clock& clock, const std::stop_token& stop) {
  TokenTransport careful(transport, request.spends_grant);
  MemoryLedger ledger;
  Client client({"token endpoint", clock, careful, ledger},
                fixed_credentials({.secrets = request.secrets, .remedy = request.remedy}), 1);
  Tokens tokens;
  Instant asked_at;
  const auto judge = [&](const Response& reply) -> Verdict {
    const Json body = reply.body.size() > kLongestReply ? Json() : Json::parse(reply.body, nullptr, false);
    tokens = tokens_in(body, asked_at);
    if (reply.status / 100 == 2 && is_usable(tokens)) return {};
    auto explained = request.explain ? request.explain(reply) : std::nullopt;
    Refusal refusal = explained.value_or(standard_refusal(reply.status, body, request.remedy));
    refusal.said = redact(refusal.said, {tokens.access_token, tokens.refresh_token});
    return {.refusal = refusal};
  };
  Response response;
  client.send({.request = request.request,
               .stop = stop,
               .judge = judge,
               .on_send = [&] { asked_at = clock.now(); },
               .returns_secrets = true},
              response);
  return tokens;
}

}  // namespace millrace::http
