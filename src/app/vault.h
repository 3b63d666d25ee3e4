#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "app/workspace.h"
#include "http/oauth.h"
#include "model/credential_store.h"
#include "state/vault_key.h"

namespace millrace::app {

// What the vault keeps for a connection.
struct Grant {
  http::Tokens tokens;
  Instant connected_at;
  Instant obtained_at;                // Of the access token.
  std::optional<Instant> refused_at;  // When the platform last refused to refresh it, unless it has done so since.
};

// The platform and hosts that a connection's credentials go to, in words.
std::string binding_of(const ConnectionDefinition& connection);

// Stored credentials, and the key to them. Thread-safe. A key that is missing, exposed or wrong is Error(storage).
class Vault {
 public:
  explicit Vault(const Workspace& workspace) : workspace_(workspace) {}

  // Asking creates the state.
  CredentialStore& store();
  // This does not.
  std::optional<SealedCredentials> find(const std::string& connection);

  // Throws Error(auth) if they were given for another platform or host, or are damaged.
  Grant open(const ConnectionDefinition& connection, const SealedCredentials& credentials);
  SealedCredentials seal(const ConnectionDefinition& connection, const Grant& grant);
  // Stores it in the place of `before`, unless a reconnect has replaced that.
  void update(const SealedCredentials& before, const Grant& grant);

  // The key for new credentials. The first one is made here, but never a second beside one that is in use.
  state::VaultKey sealing_key();

 private:
  [[nodiscard]] std::optional<state::VaultKey> given_key() const;
  state::VaultKey key_of(const SealedCredentials& credentials);
  [[nodiscard]] Error key_mismatch(const std::optional<state::VaultKey>& key);

  const Workspace& workspace_;
  std::mutex mutex_;
  std::unique_ptr<CredentialStore> store_;
  // Kept, so that whatever was opened can be sealed again after a refresh.
  std::optional<state::VaultKey> opening_key_;
};

}  // namespace millrace::app
