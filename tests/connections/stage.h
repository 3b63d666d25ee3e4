#pragma once

#include <map>
#include <string>
#include <vector>

#include "../http/failure.h"
#include "app/authorisation.h"
#include "harness/matchers.h"
#include "http/transport.h"
#include "sandbox/oauth/oauth_sandbox.h"

namespace millrace::testing {

inline const std::string kAppSecret = "marked0app0secret0f00dfeedc0ffee";
inline const std::string kRedirectUri = "http://localhost:1/oauth/callback";

// One request to loopback, as a browser would send it. No redirect is followed.
http::Response visit(const std::string& url);
// Where the platform's consent page sends the browser.
std::string consent_at(const std::string& url);
app::Callback answer_to(const app::Authorisation& authorisation);

// A scene whose connections have no token: `meta`, with transfer `t`, and `std`, with transfers `a` and `b`.
class Stage : public Scene {
 public:
  explicit Stage(const sandbox::OAuthOptions& options = {});

  // Writes millrace.yaml again, after a change to the members below.
  void define();
  // Anew each time, as by another process.
  std::unique_ptr<app::Workspace> workspace();

  app::AuthorisationEnd sign_in(const std::string& connection);
  app::Connected paste(const std::string& token) { return app::store_token(*workspace(), "meta", token, {}); }
  app::CredentialStatus status(const std::string& connection) {
    return app::credential_status(*workspace(), connection);
  }
  // As `failure_of`, for listing its accounts.
  std::string use(const std::string& connection);
  Run run_transfer(const std::string& transfer, std::optional<Instant> slot = std::nullopt);

  // The bytes of every file but millrace.yaml.
  [[nodiscard]] std::string stored_bytes() const;
  [[nodiscard]] std::filesystem::path key_file() const { return folder.path() / ".millrace" / "key"; }

  sandbox::OAuthSandbox oauth;
  std::string meta_url = meta.url();
  std::string meta_keys = "app_id: 4242424242, app_secret: " + kAppSecret;
  std::string client_secret = oauth.options().client_secret;
  std::string transfer_keys;
  std::string public_url;
  std::map<std::string, std::string> environment;
};

inline const std::string kWorks = "no error";

// For an AuthorisationEnd: "kind: cause; fix", or kWorks.
std::string failure_in(const app::AuthorisationEnd& end);

// Fails the test if `text` holds 16 bytes in a row of any secret, plain or escaped for a URL.
void expect_none_of(const std::vector<std::string>& secrets, const std::string& text);

}  // namespace millrace::testing
