#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "app/connections.h"
#include "http/sign_in.h"
#include "model/credential_store.h"

namespace millrace::app {

// Refuses to wait longer in all than its patience. By default that is a person's.
class ImpatientClock final : public Clock {
 public:
  explicit ImpatientClock(Clock& real, Duration patience = std::chrono::minutes(1))
      : real_(real), deadline_(real.now() + patience) {}

  [[nodiscard]] Instant now() const override { return real_.now(); }
  void sleep_until(Instant wake, const std::stop_token& stop) override;

 private:
  Clock& real_;
  Instant deadline_;
};

// Throws Error(definition) unless `connect` can store credentials for it, and they would be used.
const ConnectionDefinition& connectable(const Workspace& workspace, const std::string& name);

// The steps from new tokens to a working connection, whichever way they came. Failures are thrown as Error.
class Reconnection {
 public:
  Reconnection(Workspace& workspace, const std::string& connection, const std::stop_token& stop);

  http::Tokens redeem(const std::string& code, const http::CodeBinding& binding);
  // Checks the scopes and lists the accounts. It stores nothing.
  SealedCredentials try_and_seal(http::Tokens tokens);
  // Once those are stored: resumes what the old ones had paused.
  Connected conclude();

 private:
  void note_secrets(const http::Tokens& tokens);
  void require_scopes(http::Tokens& tokens) const;
  void list_accounts(const http::Tokens& tokens);

  Workspace& workspace_;
  const ConnectionDefinition& connection_;
  const http::SignIn& sign_in_;
  ImpatientClock clock_;
  http::SignInContext context_;
  std::vector<Account> accounts_;
};

}  // namespace millrace::app
