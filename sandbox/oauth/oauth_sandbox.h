#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "sandbox/kit/loopback_server.h"

namespace millrace::sandbox {

struct OAuthOptions {
  std::string client_id = "sandbox-client";
  std::string client_secret = "sandbox secret+/:0123456789";
  bool basic_auth = false;  // The one way in which the client may prove itself: a header, or else the form.
  bool rotates = true;      // Otherwise a refresh gives no new refresh token.
  std::chrono::seconds access_life{3600};
  std::optional<std::chrono::seconds> refresh_life;
  std::string withheld_scope;  // The user unticks it.
};

// A strict authorisation server by RFC 6749 and RFC 7636, on 127.0.0.1, with an API behind it. Thread-safe.
//   GET /authorize  redirects at once with a code. It insists on `state` and on PKCE with S256.
//   POST /token     A code works once. So does a rotating refresh token, and using it again revokes the whole grant.
//   GET /api/...    gives `ok` for a live bearer token, and otherwise status 401.
class OAuthSandbox {
 public:
  // Runs before a request is answered, with no lock held. A reply that it gives takes the place of the answer.
  using Interceptor = std::function<std::optional<HttpReply>(const HttpRequest&)>;

  OAuthSandbox(OAuthOptions options, Clock& clock) : options_(std::move(options)), clock_(clock) {}

  [[nodiscard]] std::string url() const { return server_.url(); }
  [[nodiscard]] const OAuthOptions& options() const { return options_; }

  void intercept(Interceptor interceptor);
  void expire_access_tokens();
  void revoke_grants();

  // Requests that asked for a refresh, whatever became of them.
  [[nodiscard]] int refreshes() const;
  // The client's secret, and every code and token so far.
  [[nodiscard]] std::vector<std::string> secrets() const;

 private:
  // A code or a token.
  struct Issued {
    std::size_t grant = 0;
    Instant expires_at = Instant::max();
    bool spent = false;
  };

  struct Grant {
    std::string redirect_uri;
    std::string challenge;
    std::string scope;
    bool revoked = false;
  };

  HttpReply serve(const HttpRequest& request);
  HttpReply authorize(const TextMap& query);
  HttpReply answer_token_request(const HttpRequest& request);
  [[nodiscard]] bool is_client(const HttpRequest& request) const;
  // Null if it is unknown or no longer good.
  Issued* find_live(std::map<std::string, Issued>& issued, const std::string& text);
  HttpReply issue_tokens(std::size_t grant, bool with_refresh_token);

  OAuthOptions options_;
  Clock& clock_;
  mutable std::mutex mutex_;
  Interceptor interceptor_;
  std::vector<Grant> grants_;
  std::map<std::string, Issued> codes_;
  std::map<std::string, Issued> access_tokens_;
  std::map<std::string, Issued> refresh_tokens_;
  int refreshes_ = 0;
  // Last, so that it starts after all that it uses, and stops before.
  LoopbackServer server_{0, [this](const HttpRequest& request) { return serve(request); }};
};

}  // namespace millrace::sandbox
