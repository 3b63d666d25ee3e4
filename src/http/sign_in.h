#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "http/credentials.h"
#include "http/oauth.h"
#include "model/platform.h"

namespace millrace::http {

// A token in this setting wins over a stored one.
inline constexpr std::string_view kTokenSetting = "access_token";

// How an app proves itself to the token endpoint.
enum class ClientAuth : std::uint8_t { form, basic };

// A platform's OAuth 2, with the app that a connection's settings name.
struct OAuth {
  std::string authorize_url;
  std::string token_url;
  std::string client_id;
  std::string client_secret;
  std::string app_settings = "`client_id` and `client_secret`";  // Where those two come from, for messages.
  std::vector<std::string> scopes;                               // All are needed.
  std::string scope_separator = " ";
  bool pkce = false;
  ClientAuth client_auth = ClientAuth::form;
  Pairs consent_parameters;  // Beyond the standard ones.
  std::string loopback_host = "127.0.0.1";

  [[nodiscard]] bool has_app() const { return !client_id.empty() && (pkce || !client_secret.empty()); }
};

// What ties a code to the sign-in that asked for it.
struct CodeBinding {
  std::string redirect_uri;
  std::string verifier;  // For PKCE.
};

struct SignInContext {
  const Settings& settings;
  Transport& transport;
  Clock& clock;
  std::stop_token stop;
  std::string remedy;                // The fix for a grant or token that is refused.
  std::vector<std::string> secrets;  // From earlier steps, which a server might still repeat.
};

// How a platform hands out credentials. One that keeps to the standard declares `oauth` and nothing else. Immutable.
// Failures are thrown as Error.
class SignIn {
 public:
  virtual ~SignIn() = default;

  [[nodiscard]] virtual OAuth oauth(const Settings& settings) const = 0;

  [[nodiscard]] virtual Tokens redeem(const SignInContext& context, const std::string& code,
                                      const CodeBinding& binding) const;
  // Gives what the server said, which may lack a refresh token.
  [[nodiscard]] virtual Tokens refresh(const SignInContext& context, const Tokens& tokens) const;
  // Adds the expiry and scopes, where the platform can be asked for them.
  [[nodiscard]] virtual Tokens inspect(const SignInContext& /*context*/, const Tokens& tokens) const { return tokens; }
  // Swaps inspected tokens for longer-lived ones, where the platform has such.
  [[nodiscard]] virtual Tokens prolong(const SignInContext& /*context*/, const Tokens& tokens) const { return tokens; }

  [[nodiscard]] Credentials credentials(const Settings& settings, const Tokens& tokens, std::string remedy) const;

 protected:
  // As a bearer token, unless overridden.
  [[nodiscard]] virtual Credentials present(const Settings& settings, const std::string& access_token) const;
};

std::string consent_url(const OAuth& oauth, const std::string& state, const CodeBinding& binding);

// What a source signs its requests with. Throws Error(auth) if there can be none.
std::shared_ptr<CredentialSource> credentials_for(const SignIn& sign_in, const Settings& settings,
                                                  const SourceContext& context);

// "run `millrace connect NAME`"
std::string connect_command(const std::string& connection);
std::string replace_token_setting(const std::string& connection);
Error no_credentials(const std::string& connection);

}  // namespace millrace::http
