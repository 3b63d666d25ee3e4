#include "http/google_credentials.h"

#include <mutex>

#include "base/format.h"
#include "http/google_assertion.h"
#include "http/oauth.h"

namespace millrace::http {
namespace {

constexpr auto kMargin = std::chrono::minutes(4);

class GoogleCredentials final : public CredentialSource {
 public:
  GoogleCredentials(std::function<GoogleIdentity()> find_identity, std::string scope, SourceContext context)
      : find_identity_(std::move(find_identity)), scope_(std::move(scope)), context_(std::move(context)) {}

  Credentials current(const std::stop_token& stop) override {
    const std::scoped_lock lock(mutex_);
    if (tokens_.access_token.empty() || (tokens_.expires_at && context_.clock.now() + kMargin >= *tokens_.expires_at)) {
      identity_ = find_identity_();  // A server outlives the keys that it started with.
      tokens_ = identity_.kind == GoogleIdentity::Kind::machine ? ask_the_machine(stop) : ask(grant(), stop);
      has_had_token_ = true;
    }
    Credentials credentials{.headers = {{"Authorization", "Bearer " + tokens_.access_token}},
                            .secrets = {tokens_.access_token}};
    if (!identity_.quota_project.empty())
      credentials.headers.emplace_back("x-goog-user-project", identity_.quota_project);
    return credentials;
  }

  bool renew(const Credentials& refused, const std::stop_token& /*stop*/) override {
    const std::scoped_lock lock(mutex_);
    if (refused.secrets.front() == tokens_.access_token) tokens_ = {};
    return true;
  }

 private:
  [[nodiscard]] TokenRequest grant() const {
    TokenRequest grant{.request = {Method::post, identity_.token_url}};
    if (identity_.kind == GoogleIdentity::Kind::user) {
      grant.request.parameters = {{"grant_type", "refresh_token"},
                                  {"refresh_token", identity_.refresh_token},
                                  {"client_id", identity_.client_id},
                                  {"client_secret", identity_.client_secret}};
      grant.secrets = {identity_.refresh_token, identity_.client_secret};
      grant.remedy = "run `gcloud auth application-default login` again";
    } else {
      const std::string assertion = google_assertion(identity_, scope_, context_.clock.now());
      grant.request.parameters = {{"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"},
                                  {"assertion", assertion}};
      grant.secrets = {assertion};
      grant.remedy = formatted("check this machine's clock, and that {} still has this key", identity_.description);
    }
    return grant;
  }

  [[nodiscard]] Tokens ask(const TokenRequest& request, const std::stop_token& stop) const {
    return request_tokens(request, context_.transport, context_.clock, stop);
  }

  [[nodiscard]] Tokens ask_the_machine(const std::stop_token& stop) const {
    try {
      return ask({.request = {.url = identity_.token_url, .headers = {{"Metadata-Flavor", "Google"}}}}, stop);
    } catch (const Error& error) {
      // A server that has answered before is there, so this is an outage.
      if (error.kind() == ErrorKind::cancelled || has_had_token_) throw;
      throw Error(ErrorKind::auth,
                  formatted("there is no Google key, and no metadata server gave a token: {}", error.what()),
                  "set `key_file`, or run `gcloud auth application-default login`");
    }
  }

  std::function<GoogleIdentity()> find_identity_;
  std::string scope_;
  SourceContext context_;
  std::mutex mutex_;
  GoogleIdentity identity_;
  Tokens tokens_;
  bool has_had_token_ = false;
};

}  // namespace

std::shared_ptr<CredentialSource> google_credentials(std::function<GoogleIdentity()> find_identity, std::string scope,
                                                     SourceContext context) {
  return std::make_shared<GoogleCredentials>(std::move(find_identity), std::move(scope), std::move(context));
}

}  // namespace millrace::http
