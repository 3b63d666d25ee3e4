#include "http/sign_in.h"

#include <sodium/crypto_hash_sha256.h>
#include <sodium/utils.h>

#include "base/base64.h"
#include "base/format.h"
#include "base/text.h"
#include "http/encoding.h"

namespace millrace::http {
namespace {

const unsigned char* bytes_of(const std::string& text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string challenge_for(const std::string& verifier) {
  std::string digest(crypto_hash_sha256_BYTES, '\0');
  crypto_hash_sha256(reinterpret_cast<unsigned char*>(digest.data()), bytes_of(verifier), verifier.size());
  return to_base64(digest);
}

// RFC 6749 has both parts escaped first.
std::string basic_proof(const OAuth& oauth) {
  const std::string pair = percent_encode(oauth.client_id) + ':' + percent_encode(oauth.client_secret);
  std::string text(sodium_base64_encoded_len(pair.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(text.data(), text.size(), bytes_of(pair), pair.size(), sodium_base64_VARIANT_ORIGINAL);
  text.pop_back();
  return text;
}

Tokens post_grant(const SignInContext& context, const OAuth& oauth, Pairs form, std::vector<std::string> secrets,
                  bool spends_grant) {
  Request request{.method = Method::post,
                  .url = oauth.token_url,
                  .parameters = std::move(form),
                  .headers = {{"Accept", "application/json"}}};
  secrets.append_range(context.secrets);
  secrets.push_back(oauth.client_secret);
  if (oauth.client_auth == ClientAuth::basic) {
    secrets.push_back(basic_proof(oauth));
    request.headers.emplace_back("Authorization", "Basic " + secrets.back());
  } else {
    request.parameters.emplace_back("client_id", oauth.client_id);
    if (!oauth.client_secret.empty()) request.parameters.emplace_back("client_secret", oauth.client_secret);
  }
  return request_tokens({std::move(request), std::move(secrets), context.remedy, spends_grant}, context.transport,
                        context.clock, context.stop);
}

}  // namespace

Tokens SignIn::redeem(const SignInContext& context, const std::string& code, const CodeBinding& binding) const {
  const OAuth app = oauth(context.settings);
  Pairs form{{"grant_type", "authorization_code"}, {"code", code}, {"redirect_uri", binding.redirect_uri}};
  if (app.pkce) form.emplace_back("code_verifier", binding.verifier);
  return post_grant(context, app, std::move(form), {code, binding.verifier}, false);
}

Tokens SignIn::refresh(const SignInContext& context, const Tokens& tokens) const {
  const OAuth app = oauth(context.settings);
  if (!app.has_app()) {
    throw Error(ErrorKind::definition, "the token cannot be refreshed without the app that it was given to",
                formatted("set the connection's {} again", app.app_settings));
  }
  return post_grant(context, app, {{"grant_type", "refresh_token"}, {"refresh_token", tokens.refresh_token}},
                    {tokens.refresh_token, tokens.access_token}, true);
}

Credentials SignIn::present(const Settings& /*settings*/, const std::string& access_token) const {
  return {.headers = {{"Authorization", "Bearer " + access_token}}};
}

Credentials SignIn::credentials(const Settings& settings, const Tokens& tokens, std::string remedy) const {
  Credentials credentials = present(settings, tokens.access_token);
  for (const std::string& secret : {tokens.access_token, tokens.refresh_token, oauth(settings).client_secret}) {
    if (!secret.empty()) credentials.secrets.push_back(secret);
  }
  credentials.remedy = std::move(remedy);
  return credentials;
}

std::string consent_url(const OAuth& oauth, const std::string& state, const CodeBinding& binding) {
  Pairs query{{"response_type", "code"},
              {"client_id", oauth.client_id},
              {"redirect_uri", binding.redirect_uri},
              {"state", state}};
  if (!oauth.scopes.empty()) query.emplace_back("scope", join(oauth.scopes, oauth.scope_separator));
  if (oauth.pkce) {
    query.emplace_back("code_challenge", challenge_for(binding.verifier));
    query.emplace_back("code_challenge_method", "S256");
  }
  query.append_range(oauth.consent_parameters);
  return oauth.authorize_url + '?' + form_encode(query);
}

std::shared_ptr<CredentialSource> credentials_for(const SignIn& sign_in, const Settings& settings,
                                                  const SourceContext& context) {
  if (const std::string token = secret_setting(settings, kTokenSetting); !token.empty()) {
    return fixed_credentials(
        sign_in.credentials(settings, {.access_token = token}, replace_token_setting(context.connection_name)));
  }
  if (!context.stored_credentials) throw no_credentials(context.connection_name);
  return context.stored_credentials;
}

std::string connect_command(const std::string& connection) {
  return formatted("run `millrace connect {}`", connection);
}

std::string replace_token_setting(const std::string& connection) {
  return formatted("put a new token in the connection's `{}`, or remove that key and {}", kTokenSetting,
                   connect_command(connection));
}

Error no_credentials(const std::string& connection) {
  return {ErrorKind::auth, formatted("connection `{}` has no access token", connection),
          formatted("{}, or set its `{}`", connect_command(connection), kTokenSetting)};
}

}  // namespace millrace::http
