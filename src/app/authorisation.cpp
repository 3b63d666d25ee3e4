#include "app/authorisation.h"

#include "app/reconnection.h"
#include "app/vault.h"
#include "base/base64.h"
#include "base/format.h"
#include "base/hashing.h"
#include "base/text.h"
#include "model/json.h"

namespace millrace::app {
namespace {

constexpr std::size_t kLongestCode = 4096;
constexpr std::size_t kLongestExplanation = 300;

http::OAuth oauth_of(const ConnectionDefinition& connection) {
  http::OAuth oauth = connection.platform->sign_in()->oauth(connection.settings);
  if (oauth.has_app()) return oauth;
  throw Error(ErrorKind::definition, formatted("connection `{}` names no app to sign in with", connection.name),
              formatted("set its {}, or paste a token", oauth.app_settings));
}

// The verifier follows from the state and the key, so it need not be kept anywhere.
http::CodeBinding code_binding(Workspace& workspace, const std::string& state, const std::string& redirect_uri) {
  return {redirect_uri, workspace.vault().sealing_key().derive("verifier " + state)};
}

Authorisation begin(Workspace& workspace, const std::string& name, const std::string& redirect_uri,
                    const std::string& link_hash) {
  const ConnectionDefinition& connection = connectable(workspace, name);
  const http::OAuth oauth = oauth_of(connection);
  const Instant now = workspace.clock().now();
  Authorisation authorisation{.state = random_token(), .expires_at = now + kAuthorisationLife};
  authorisation.url =
      http::consent_url(oauth, authorisation.state, code_binding(workspace, authorisation.state, redirect_uri));
  workspace.vault().store().add_authorisation({sha256_hex(authorisation.state), name, binding_of(connection),
                                               redirect_uri, link_hash, authorisation.expires_at},
                                              now);
  return authorisation;
}

Error refusal_in(const Callback& callback, const ConnectionDefinition& connection) {
  const std::string said =
      callback.error_description.empty() ? callback.error : callback.error + ": " + callback.error_description;
  const std::string safe = http::redact(said, {callback.code, callback.state, oauth_of(connection).client_secret});
  return {ErrorKind::auth, formatted("the sign-in was not agreed to: \"{}\"", excerpt(safe, kLongestExplanation)),
          http::connect_command(connection.name) + " again"};
}

Connected finish(Workspace& workspace, const StoredAuthorisation& begun, const Callback& callback,
                 const std::stop_token& stop) {
  CredentialStore& store = workspace.vault().store();
  const auto overtaken = [&](std::string_view event) {
    return Error(ErrorKind::conflict, formatted("{} while the sign-in was under way", event), "start it again");
  };
  const ConnectionDefinition& connection = connectable(workspace, begun.connection);
  if (binding_of(connection) != begun.binding) throw overtaken("the connection's platform or host changed");
  if (!callback.error.empty()) throw refusal_in(callback, connection);
  if (!begun.link_hash.empty() && !store.find_link(begun.link_hash, workspace.clock().now())) {
    throw overtaken("the link expired, or was used or replaced");
  }
  Reconnection reconnection(workspace, begun.connection, stop);
  const auto binding = code_binding(workspace, callback.state, begun.redirect_uri);
  if (!store.complete(begun, reconnection.try_and_seal(reconnection.redeem(callback.code, binding)))) {
    throw overtaken("the connection was disconnected, or its link was used");
  }
  return reconnection.conclude();
}

// It tells a stranger what they can do about it, and nothing of the workspace.
std::string words_for_browser(const AuthorisationEnd& end) {
  if (end.connected) return "The account is connected. You can close this page.";
  if (end.connection.empty()) return "This sign-in has expired or is already over. Please start again.";
  if (end.failure->kind == ErrorKind::permission) {
    return "Nothing was connected. Please start again, sign in as somebody who can see the accounts, and grant all "
           "that is asked for.";
  }
  return "Nothing was connected. Please start again; if that does not help, tell whoever asked you to sign in.";
}

std::string outcome_text(const AuthorisationEnd& end) {
  if (end.failure) return dump({{"failure", *end.failure}});
  return dump({{"connection", end.connection},
               {"accounts", end.connected->accounts},
               {"resumed", end.connected->resumed},
               {"warnings", end.connected->warnings}});
}

// A link ends with its connection, and with a change of platform or host.
std::optional<StoredLink> live_link(Workspace& workspace, const std::string& token) {
  if (!workspace.has_state()) return std::nullopt;
  auto link = workspace.vault().store().find_link(sha256_hex(token), workspace.clock().now());
  const auto* connection = link ? find_named(workspace.definitions().connections, link->connection) : nullptr;
  return connection != nullptr && binding_of(*connection) == link->binding ? link : std::nullopt;
}

std::string required_public_url(const Workspace& workspace) {
  const std::string& url = workspace.definitions().server.public_url;
  if (!url.empty()) return url;
  throw Error(ErrorKind::definition, "a link needs the address at which others reach `millrace serve`",
              "set `public_url` under `server` in millrace.yaml");
}

}  // namespace

Authorisation begin_authorisation(Workspace& workspace, const std::string& connection,
                                  const std::string& redirect_uri) {
  return begin(workspace, connection, redirect_uri, {});
}

AuthorisationEnd finish_authorisation(Workspace& workspace, const Callback& callback, const std::stop_token& stop) {
  AuthorisationEnd end;
  const auto noting_failure = [&](const auto& step) {
    try {
      step();
    } catch (const std::exception& exception) {
      if (!end.connected && !end.failure) end.failure = to_diagnostic(as_error(exception));
    }
  };
  const std::string hash = sha256_hex(callback.state);
  noting_failure([&] {
    const bool is_answer = (!callback.code.empty() || !callback.error.empty()) && callback.code.size() <= kLongestCode;
    const auto begun = is_answer && workspace.has_state()
                           ? workspace.vault().store().take_authorisation(hash, workspace.clock().now())
                           : std::nullopt;
    if (!begun) throw Error(ErrorKind::auth, "no such sign-in is under way", "start it again");
    end.connection = begun->connection;
    end.connected = finish(workspace, *begun, callback, stop);
  });
  if (!end.connection.empty()) noting_failure([&] { workspace.vault().store().set_outcome(hash, outcome_text(end)); });
  end.for_browser = words_for_browser(end);
  return end;
}

std::optional<Connected> outcome_of(Workspace& workspace, const Authorisation& authorisation) {
  const std::string text = workspace.vault().store().outcome(sha256_hex(authorisation.state));
  if (text.empty()) return std::nullopt;
  const Json outcome = Json::parse(text);
  if (outcome.contains("failure")) {
    const auto failure = outcome.at("failure").get<Diagnostic>();
    throw Error(failure.kind.value_or(ErrorKind::auth), failure.message, failure.fix);
  }
  return Connected{credential_status(workspace, outcome.at("connection")), outcome.at("accounts"),
                   outcome.at("resumed"), outcome.at("warnings")};
}

std::optional<std::string> public_redirect_uri(const Workspace& workspace) {
  const std::string& url = workspace.definitions().server.public_url;
  return url.empty() ? std::nullopt : std::optional(url + std::string(kCallbackPath));
}

std::string loopback_redirect_uri(const Workspace& workspace, const std::string& connection, int port) {
  return formatted("http://{}:{}{}", oauth_of(connectable(workspace, connection)).loopback_host, port, kCallbackPath);
}

ClientLink create_link(Workspace& workspace, const std::string& connection, Duration life) {
  const ConnectionDefinition& definition = connectable(workspace, connection);
  const std::string origin = required_public_url(workspace);
  if (life <= Duration() || life > kLongestLinkLife) {
    throw Error(ErrorKind::definition, "a link cannot last that long or that briefly",
                formatted("give it up to {} days", kLongestLinkLife.count()));
  }
  // What would stop the client is better met now.
  oauth_of(definition);
  require_connectable(workspace, connection);
  const std::string token = random_token();
  const Instant now = workspace.clock().now();
  const Instant expires_at = std::chrono::ceil<std::chrono::seconds>(now + life);
  workspace.vault().store().put_link({connection, sha256_hex(token), binding_of(definition), expires_at}, now);
  return {formatted("{}{}{}", origin, kLinkPath, token), expires_at};
}

std::optional<LinkOffer> inspect_link(Workspace& workspace, const std::string& token) {
  return live_link(workspace, token).transform([&](const StoredLink& link) {
    return LinkOffer{connectable(workspace, link.connection).platform->info().name, link.expires_at};
  });
}

std::optional<Authorisation> redeem_link(Workspace& workspace, const std::string& token) {
  return live_link(workspace, token).transform([&](const StoredLink& link) {
    return begin(workspace, link.connection, required_public_url(workspace) + std::string(kCallbackPath),
                 link.token_hash);
  });
}

}  // namespace millrace::app
