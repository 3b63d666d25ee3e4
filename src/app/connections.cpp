#include "app/connections.h"

#include "app/lookup.h"
#include "app/pasted_text.h"
#include "app/reconnection.h"
#include "app/stored_credentials.h"
#include "app/vault.h"
#include "base/hashing.h"

namespace millrace::app {
namespace {

constexpr Days kExpiryNotice{7};
constexpr Days kInquiryInterval{1};

void set_problem(CredentialStatus& status, CredentialHealth health, const Error& error) {
  status.health = health;
  status.problem = {Severity::warning, error.what(), error.fix()};
}

void note_tokens(CredentialStatus& status, const http::Tokens& tokens, Instant now, const std::string& remedy) {
  status.renews_itself = !tokens.refresh_token.empty();
  status.expires_at = status.renews_itself ? tokens.refresh_expires_at : tokens.expires_at;
  status.scopes = tokens.scopes.value_or(std::vector<std::string>());
  if (!status.expires_at || *status.expires_at - now > kExpiryNotice) return;
  const bool is_over = *status.expires_at <= now;
  const std::string when = to_text(std::chrono::floor<std::chrono::seconds>(*status.expires_at));
  set_problem(status, is_over ? CredentialHealth::expired : CredentialHealth::expiring,
              {ErrorKind::auth,
               formatted("the token of connection `{}` {} at {}, and Millrace cannot renew it", status.connection,
                         is_over ? "expired" : "expires", when),
               remedy});
}

void note_credentials(CredentialStatus& status, Workspace& workspace, const ConnectionDefinition& connection) {
  const http::SignIn* sign_in = connection.platform->sign_in();
  require_usable(connection.unusable);
  status.can_sign_in = sign_in != nullptr && sign_in->oauth(connection.settings).has_app();
  if (const std::string token = http::secret_setting(connection.settings, http::kTokenSetting);
      sign_in == nullptr || !token.empty()) {
    status.origin = CredentialOrigin::file;
    const auto expiry =
        workspace.has_state() ? workspace.vault().store().noted_expiry(sha256_hex(token)) : std::nullopt;
    return note_tokens(status, {.expires_at = expiry}, workspace.clock().now(),
                       http::replace_token_setting(connection.name));
  }
  const auto stored = workspace.vault().find(connection.name);
  if (!stored) return set_problem(status, CredentialHealth::missing, http::no_credentials(connection.name));
  status.origin = CredentialOrigin::stored;
  const Grant grant = workspace.vault().open(connection, *stored);
  status.connected_at = grant.connected_at;
  note_tokens(status, grant.tokens, workspace.clock().now(), http::connect_command(connection.name));
  if (grant.refused_at) set_problem(status, CredentialHealth::revoked, revoked_grant(connection.name));
}

// Empty unless millrace.yaml gives one that the platform can be asked about.
std::string token_in_file(const ConnectionDefinition& connection) {
  if (connection.platform->sign_in() == nullptr || !connection.unusable.empty()) return {};
  return http::secret_setting(connection.settings, http::kTokenSetting);
}

void ask_for_expiry(Workspace& workspace, const ConnectionDefinition& connection, ImpatientClock clock,
                    const std::stop_token& stop) {
  const std::string token = token_in_file(connection);
  const http::Tokens tokens = connection.platform->sign_in()->inspect(
      {connection.settings, *workspace.services().transport, clock, stop, http::replace_token_setting(connection.name)},
      {.access_token = token});
  if (tokens.expires_at) workspace.vault().store().note_expiry(sha256_hex(token), *tokens.expires_at, clock.now());
}

}  // namespace

CredentialStatus credential_status(Workspace& workspace, const std::string& connection) {
  const auto& definition = look_up("connection", workspace.definitions().connections, connection);
  CredentialStatus status{
      .connection = connection, .platform = definition.platform->info().id, .health = CredentialHealth::ok};
  try {
    note_credentials(status, workspace, definition);
  } catch (const Error& error) {
    set_problem(status, CredentialHealth::unusable, error);
  }
  return status;
}

CredentialStatus probe_credentials(Workspace& workspace, const std::string& connection, const std::stop_token& stop) {
  const auto& definition = look_up("connection", workspace.definitions().connections, connection);
  if (!token_in_file(definition).empty())
    ask_for_expiry(workspace, definition, ImpatientClock(workspace.clock()), stop);
  return credential_status(workspace, connection);
}

void learn_expiry(Workspace& workspace, const std::string& connection, const std::stop_token& stop) {
  const auto& definition = look_up("connection", workspace.definitions().connections, connection);
  try {
    const std::string token = token_in_file(definition);
    if (token.empty() || stop.stop_requested()) return;
    if (!workspace.vault().store().claim_inquiry(sha256_hex(token), workspace.clock().now(), kInquiryInterval)) return;
    ask_for_expiry(workspace, definition, ImpatientClock(workspace.clock(), {}), stop);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): runs report a bad token, state or platform
  }
}

bool has_stored_credentials(Workspace& workspace, const std::string& connection) {
  return workspace.vault().find(connection).has_value();
}

void require_connectable(Workspace& workspace, const std::string& connection) {
  connectable(workspace, connection);
  workspace.vault().sealing_key();
}

Connected store_token(Workspace& workspace, const std::string& connection, std::string_view pasted,
                      const std::stop_token& stop) {
  Reconnection reconnection(workspace, connection, stop);
  const SealedCredentials credentials = reconnection.try_and_seal({.access_token = read_pasted_token(pasted)});
  workspace.vault().store().put(credentials);
  return reconnection.conclude();
}

bool disconnect(Workspace& workspace, const std::string& connection) {
  return workspace.has_state() && workspace.vault().store().remove(connection);
}

}  // namespace millrace::app
