#include "app/stored_credentials.h"

#include <algorithm>

#include "app/vault.h"
#include "base/format.h"
#include "http/sign_in.h"

namespace millrace::app {
namespace {

using namespace std::chrono_literals;

constexpr Duration kEarliestRefresh = 4min;
// Now and then a platform refuses a grant that is good, so a refusal is believed only for this long.
constexpr Duration kRefusalStands = 15min;

bool is_nearly_over(const Grant& grant, Instant now) {
  const auto& end = grant.tokens.expires_at;
  return end && now >= *end - std::min(kEarliestRefresh, (*end - grant.obtained_at) / 2);
}

// What a reply leaves out stays as it was.
http::Tokens merged(const http::Tokens& old, http::Tokens fresh) {
  if (fresh.refresh_token.empty()) fresh.refresh_token = old.refresh_token;
  if (!fresh.refresh_expires_at && fresh.refresh_token == old.refresh_token) {
    fresh.refresh_expires_at = old.refresh_expires_at;
  }
  fresh.scopes = old.scopes;  // A refresh adds none, and these were checked.
  return fresh;
}

class StoredCredentials final : public http::CredentialSource {
 public:
  StoredCredentials(Workspace& workspace, const ConnectionDefinition& connection)
      : workspace_(workspace), connection_(connection), sign_in_(*connection.platform->sign_in()) {}

  http::Credentials current(const std::stop_token& stop) override {
    const Reading reading = read();
    const Grant& grant = reading.grant;
    if (grant.tokens.refresh_token.empty()) return reading.credentials;
    if (!grant.refused_at && !is_nearly_over(grant, now())) return reading.credentials;
    // The token in hand carries on through an outage of the token endpoint, for as long as it lasts.
    const auto lasts = [&] { return !grant.refused_at && now() < *grant.tokens.expires_at; };
    if (reading.failures > 0 && lasts()) return reading.credentials;
    try {
      refresh(reading, stop);
    } catch (const Error& error) {
      const bool is_outage = error.kind() == ErrorKind::transient || error.kind() == ErrorKind::throttled;
      if (!is_outage || !lasts()) throw;
    }
    return read().credentials;
  }

  bool renew(const http::Credentials& refused, const std::stop_token& stop) override {
    const Reading reading = read();
    if (reading.credentials != refused) return true;
    if (reading.grant.tokens.refresh_token.empty()) return false;
    refresh(reading, stop);
    return true;
  }

 private:
  struct Reading {
    SealedCredentials stored;
    Grant grant;
    http::Credentials credentials;
    int failures = 0;  // Of attempts to refresh these.
    std::optional<Error> last_failure;
  };

  [[nodiscard]] Instant now() const { return workspace_.services().clock.now(); }
  [[nodiscard]] std::string remedy() const { return http::connect_command(connection_.name); }

  Reading read() {
    const std::scoped_lock lock(mutex_);
    const auto stored = workspace_.vault().find(connection_.name);
    if (!stored) throw http::no_credentials(connection_.name);
    if (stored->sealed != latest_.stored.sealed) {
      const Grant grant = workspace_.vault().open(connection_, *stored);
      latest_ = {*stored, grant, sign_in_.credentials(connection_.settings, grant.tokens, remedy())};
    }
    return latest_;
  }

  // Returns once the vault holds a newer grant than `seen`.
  void refresh(const Reading& seen, const std::stop_token& stop) {
    workspace_.vault().store().exclusively(connection_.name, stop, [&] {
      const Reading reading = read();
      const auto& refused_at = reading.grant.refused_at;
      if (refused_at && abs(now() - *refused_at) < kRefusalStands) throw revoked_grant(connection_.name);
      if (reading.stored.sealed != seen.stored.sealed) return;
      // Those who waited for one attempt share its failure, rather than each repeating it in turn.
      if (reading.failures > seen.failures) throw Error(*reading.last_failure);
      ask_platform(reading, stop);
    });
  }

  void ask_platform(const Reading& reading, const std::stop_token& stop) {
    const Services& services = workspace_.services();
    Grant grant = reading.grant;
    const Instant asked_at = now();
    try {
      const http::SignInContext context{connection_.settings, *services.transport, services.clock, stop, remedy()};
      grant.tokens = merged(grant.tokens, sign_in_.refresh(context, grant.tokens));
    } catch (const Error& error) {
      note_failure(reading, error);
      // Unless a reconnect came meanwhile, which may be why the old grant was refused.
      if (read().grant.tokens.refresh_token == grant.tokens.refresh_token) throw;
      return;
    }
    grant.obtained_at = asked_at;
    grant.refused_at.reset();
    workspace_.vault().update(reading.stored, grant);
  }

  void note_failure(const Reading& reading, const Error& error) {
    if (error.kind() == ErrorKind::auth) {
      Grant refused = reading.grant;
      refused.refused_at = now();
      workspace_.vault().update(reading.stored, refused);
    } else if (error.kind() != ErrorKind::cancelled) {
      const std::scoped_lock lock(mutex_);
      if (latest_.stored.sealed != reading.stored.sealed) return;
      ++latest_.failures;
      latest_.last_failure = error;
    }
  }

  Workspace& workspace_;
  const ConnectionDefinition& connection_;
  const http::SignIn& sign_in_;
  std::mutex mutex_;
  Reading latest_;
};

}  // namespace

std::shared_ptr<http::CredentialSource> stored_credentials(Workspace& workspace,
                                                           const ConnectionDefinition& connection) {
  return std::make_shared<StoredCredentials>(workspace, connection);
}

Error revoked_grant(const std::string& connection) {
  return {ErrorKind::auth, formatted("the sign-in of connection `{}` has been revoked or has expired", connection),
          http::connect_command(connection)};
}

}  // namespace millrace::app
