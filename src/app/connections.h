#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "app/workspace.h"

// A connection's credentials. Naming a connection that is not defined throws Error(definition).
namespace millrace::app {

enum class CredentialOrigin : std::uint8_t { none, file, stored };

constexpr auto keywords(CredentialOrigin /*tag*/) {
  return std::array{"none", "file", "stored"};
}

enum class CredentialHealth : std::uint8_t {
  ok,  // As far as is known without asking the platform.
  missing,
  expiring,  // Within a week, and only a person can renew it.
  expired,
  revoked,   // The platform refused to refresh it.
  unusable,  // The key is wrong, it was given for another host, or a setting cannot be read.
};

constexpr auto keywords(CredentialHealth /*tag*/) {
  return std::array{"ok", "missing", "expiring", "expired", "revoked", "unusable"};
}

// It holds no secret.
struct CredentialStatus {
  std::string connection;
  std::string platform;
  CredentialOrigin origin = CredentialOrigin::none;  // Of those in use: millrace.yaml wins over the vault.
  CredentialHealth health = CredentialHealth::missing;
  bool can_sign_in = false;  // The settings name an OAuth app.
  bool renews_itself = false;
  std::optional<Instant> connected_at;
  std::optional<Instant> expires_at;  // When a person has to connect again. Unset for never, or if it is not known.
  std::vector<std::string> scopes;
  std::optional<Diagnostic> problem;  // A warning, unless the health is `ok`.
};

struct Connected {
  CredentialStatus status;
  std::size_t accounts = 0;          // That the new credentials can read.
  std::vector<std::string> resumed;  // Transfers that the old ones had paused.
  Diagnostics warnings;
};

// Sends nothing, and creates no state.
CredentialStatus credential_status(Workspace& workspace, const std::string& connection);
// The same, but asks the platform when a token in millrace.yaml expires, and remembers that.
CredentialStatus probe_credentials(Workspace& workspace, const std::string& connection, const std::stop_token& stop);
// Asks the same with a single call, unless any process has done so within a day. A failure waits for the next day.
void learn_expiry(Workspace& workspace, const std::string& connection, const std::stop_token& stop);
// Whether the vault holds something under that name, which need not be defined. Creates no state.
bool has_stored_credentials(Workspace& workspace, const std::string& connection);

// Throws the Error that would keep new credentials from being stored, so that nobody fetches them in vain.
void require_connectable(Workspace& workspace, const std::string& connection);

// Tries a token as a person pasted it, stores it, and resumes what the old one paused. If this throws Error, the old
// credentials stay.
Connected store_token(Workspace& workspace, const std::string& connection, std::string_view pasted,
                      const std::stop_token& stop);

// Forgets the stored credentials, link and unfinished sign-ins of that name, which need not be defined. It needs no
// key. Returns whether there were credentials.
bool disconnect(Workspace& workspace, const std::string& connection);

}  // namespace millrace::app
