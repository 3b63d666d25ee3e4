#include "sandbox/google/google_sandbox.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/base64.h"
#include "base/format.h"
#include "base/text.h"
#include "sandbox/google/grants.h"
#include "sandbox/kit/fault_board.h"
#include "sandbox/kit/faulty_replies.h"
#include "sandbox/kit/json_text.h"
#include "sandbox/kit/loopback_server.h"
#include "sandbox/kit/request_log.h"

namespace millrace::sandbox {
namespace google {
namespace {

constexpr std::chrono::seconds kTokenLife{3599};

struct AccessToken {
  Instant expiry;
  std::vector<std::string> scopes;
};

HttpReply reply_for(const OAuthError& error) {
  return {.status = error.status,
          .body = make_body(formatted(R"({{"error":{},"error_description":{}}})", json_string(error.error),
                                      json_string(error.description)))};
}

HttpReply token_reply(const std::string& token) {
  return {.body = make_body(formatted(R"({{"access_token":"{}","expires_in":{},"token_type":"Bearer"}})", token,
                                      kTokenLife.count()))};
}

Endpoint endpoint_of(const HttpRequest& request) {
  if (request.method == "POST" && request.path == "/token") return Endpoint::token;
  if (request.method == "POST" && request.path == "/revoke") return Endpoint::revoke;
  if (request.method == "GET" && request.path.starts_with("/computeMetadata/")) return Endpoint::metadata;
  return Endpoint::unknown;
}

}  // namespace
}  // namespace google

using namespace google;

class GoogleSandbox::Service {
 public:
  explicit Service(Clock& clock) : clock_(clock) {}

  [[nodiscard]] std::string url() const { return server_.url(); }

  std::string issue(std::vector<std::string> scopes) {
    const std::scoped_lock lock(mutex_);
    auto token = "ya29.sandbox-" + random_token();
    tokens_[token] = {clock_.now() + kTokenLife, std::move(scopes)};
    return token;
  }

  std::optional<AccessToken> find_live(const std::string& token) {
    const std::scoped_lock lock(mutex_);
    const auto found = tokens_.find(token);
    if (found == tokens_.end() || clock_.now() >= found->second.expiry) return std::nullopt;
    return found->second;
  }

  void end_tokens() {
    const std::scoped_lock lock(mutex_);
    tokens_.clear();
  }

  FaultBoard<Fault, Request> faults;
  RequestLog<Request> log{true};
  std::atomic<bool> key_deleted;
  std::atomic<bool> refresh_token_revoked;

 private:
  HttpReply serve(HttpRequest http) {
    Request request{std::move(http)};
    request.endpoint = endpoint_of(request);
    const auto ticket = log.add(request);
    const auto fault = faults.take_any(request, [](const Fault&) { return true; });
    auto reply = fault ? std::visit([](const auto& kind) { return reply_for(kind); }, *fault) : answer(request);
    log.set_status(ticket, reply.status);
    return reply;
  }

  HttpReply answer(const Request& request) {
    switch (request.endpoint) {
      case Endpoint::token: return grant(request);
      case Endpoint::revoke: return revoke(entry_of(request.params, "token"));
      case Endpoint::metadata: return metadata(request);
      default: return reply_for(HtmlPage{404});
    }
  }

  HttpReply grant(const Request& request) {
    auto verdict = judge_grant(request, {clock_.now(), url() + "/token", key_deleted, refresh_token_revoked});
    return verdict.refusal ? reply_for(*verdict.refusal) : token_reply(issue(std::move(verdict.scopes)));
  }

  HttpReply revoke(const std::string& token) {
    const std::scoped_lock lock(mutex_);
    const bool known = token == kRefreshToken ? !refresh_token_revoked.exchange(true) : tokens_.erase(token) > 0;
    return known ? HttpReply{.body = make_body("{}")} : reply_for(OAuthError{.error = "invalid_token"});
  }

  HttpReply metadata(const Request& request) {
    HttpReply reply = reply_for(HtmlPage{404});
    if (entry_of(request.headers, "metadata-flavor") != "Google") {
      reply.status = 403;
    } else if (request.path == "/computeMetadata/v1/instance/service-accounts/default/token") {
      reply = token_reply(issue({kEveryCloudApi}));
    }
    reply.headers["Metadata-Flavor"] = "Google";
    return reply;
  }

  Clock& clock_;
  std::mutex mutex_;
  std::map<std::string, AccessToken> tokens_;
  LoopbackServer server_{0, [this](HttpRequest request) { return serve(std::move(request)); }};
};

GoogleSandbox::GoogleSandbox(Clock& clock) : service_(std::make_unique<Service>(clock)) {}

GoogleSandbox::~GoogleSandbox() = default;

std::string GoogleSandbox::token_uri() const {
  return service_->url() + "/token";
}

std::string GoogleSandbox::metadata_host() const {
  return split(service_->url(), '/').back();
}

std::string GoogleSandbox::service_account_key(const std::string& project) const {
  return google::service_account_key(project, token_uri());
}

std::string GoogleSandbox::authorized_user_file() const {
  return google::authorized_user_file(token_uri());
}

std::string GoogleSandbox::issue_token() {
  return service_->issue({kEveryCloudApi});
}

TokenStatus GoogleSandbox::check(const std::string& token, const std::vector<std::string>& scopes) const {
  const auto live = service_->find_live(token);
  if (!live) return TokenStatus::invalid;
  const auto is_granted = [&](const auto& scope) { return std::ranges::contains(live->scopes, kScopePrefix + scope); };
  return std::ranges::any_of(scopes, is_granted) ? TokenStatus::good : TokenStatus::lacks_scope;
}

void GoogleSandbox::revoke_access_tokens() {
  service_->end_tokens();
}

void GoogleSandbox::revoke_credentials(bool revoked) {
  service_->key_deleted = revoked;
  service_->refresh_token_revoked = revoked;
  if (revoked) service_->end_tokens();
}

FaultId GoogleSandbox::add_fault(Fault fault, Match match) {
  return service_->faults.add(std::move(fault), std::move(match));
}

void GoogleSandbox::clear_faults() {
  service_->faults.clear_all();
}

std::vector<Request> GoogleSandbox::requests() const {
  return service_->log.entries();
}

}  // namespace millrace::sandbox
