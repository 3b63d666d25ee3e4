#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/dates.h"

namespace millrace {

struct SealedCredentials {
  std::string connection;
  std::string binding;  // The platform and hosts that they were given for.
  std::string key_id;
  std::string sealed;  // Never the same twice.
};

struct StoredLink {
  std::string connection;
  std::string token_hash;
  std::string binding;
  Instant expires_at;
};

struct StoredAuthorisation {
  std::string state_hash;
  std::string connection;
  std::string binding;
  std::string redirect_uri;
  std::string link_hash;  // Empty unless it began at a link.
  Instant expires_at;
};

// Sealed credentials, and sign-ins under way, shared by every process of the workspace. It sees no secret.
// Thread-safe. A change is durable when its call returns. Failures are thrown as Error(storage).
class CredentialStore {
 public:
  // For one connection; as many again may have begun at its link.
  static constexpr std::int64_t kMostAuthorisations = 10;

  virtual ~CredentialStore() = default;

  virtual std::optional<SealedCredentials> find(const std::string& connection) = 0;
  // The connections whose credentials are under any other key.
  virtual std::vector<std::string> sealed_otherwise(const std::string& key_id) = 0;
  virtual void put(const SealedCredentials& credentials) = 0;
  // Does nothing if `before` has been replaced or removed meanwhile.
  virtual void replace(const SealedCredentials& before, const std::string& sealed) = 0;
  // With its link and authorisations. Returns whether it had credentials.
  virtual bool remove(const std::string& connection) = 0;
  // Runs `work` once no other thread or process does so for this connection.
  virtual void exclusively(const std::string& connection, const std::stop_token& stop,
                           const std::function<void()>& work) = 0;

  // For a token that is kept elsewhere. Whether to ask when it expires: true for one caller in each interval.
  virtual bool claim_inquiry(const std::string& token_hash, Instant now, Duration interval) = 0;
  // Forgotten once nobody has asked about the token for a long time.
  virtual void note_expiry(const std::string& token_hash, Instant expires_at, Instant now) = 0;
  virtual std::optional<Instant> noted_expiry(const std::string& token_hash) = 0;

  // A connection has one link at most.
  virtual void put_link(const StoredLink& link, Instant now) = 0;
  virtual std::optional<StoredLink> find_link(const std::string& token_hash, Instant now) = 0;

  // Past the limit the oldest goes, sparing those that are being finished.
  virtual void add_authorisation(const StoredAuthorisation& authorisation, Instant now) = 0;
  // Gives it to one caller only.
  virtual std::optional<StoredAuthorisation> take_authorisation(const std::string& state_hash, Instant now) = 0;
  // Stores the credentials and uses up the link, or does neither and returns false: it, or its link, is gone.
  virtual bool complete(const StoredAuthorisation& authorisation, const SealedCredentials& credentials) = 0;
  virtual void set_outcome(const std::string& state_hash, const std::string& outcome) = 0;
  // Empty until it is set.
  virtual std::string outcome(const std::string& state_hash) = 0;
};

}  // namespace millrace
