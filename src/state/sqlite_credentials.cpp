#include "state/sqlite_credentials.h"

#include <fcntl.h>

#include <thread>

#include "base/clock.h"
#include "base/file.h"
#include "base/hashing.h"
#include "state/migrations.h"
#include "state/stored_time.h"

namespace millrace::state {
namespace {

// Real time, since it is another process that is waited for.
constexpr std::chrono::milliseconds kLockPoll{10};
constexpr Days kMemoryOfTokens{365};

class SqliteCredentials final : public CredentialStore {
 public:
  explicit SqliteCredentials(const std::filesystem::path& folder) : folder_(folder), database_(open_state(folder)) {}

  std::optional<SealedCredentials> find(const std::string& connection) override {
    std::optional<SealedCredentials> found;
    database_->query("SELECT binding, key_id, sealed FROM credentials WHERE connection = ?1", {connection},
                     [&](const Row& row) { found = {connection, row.text(0), row.text(1), row.text(2)}; });
    return found;
  }

  std::vector<std::string> sealed_otherwise(const std::string& key_id) override {
    std::vector<std::string> names;
    database_->query("SELECT connection FROM credentials WHERE key_id <> ?1 ORDER BY connection", {key_id},
                     [&](const Row& row) { names.push_back(row.text(0)); });
    return names;
  }

  void put(const SealedCredentials& credentials) override {
    database_->execute(
        "INSERT INTO credentials VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT (connection) DO UPDATE SET binding = ?2, key_id = ?3, sealed = ?4",
        {credentials.connection, credentials.binding, credentials.key_id, credentials.sealed});
  }

  void replace(const SealedCredentials& before, const std::string& sealed) override {
    database_->execute("UPDATE credentials SET sealed = ?3 WHERE connection = ?1 AND sealed = ?2",
                       {before.connection, before.sealed, sealed});
  }

  bool remove(const std::string& connection) override {
    bool had_any = false;
    database_->transaction([&] {
      database_->execute("DELETE FROM authorisations WHERE connection = ?1", {connection});
      database_->execute("DELETE FROM client_links WHERE connection = ?1", {connection});
      had_any = database_->execute("DELETE FROM credentials WHERE connection = ?1", {connection}) > 0;
    });
    return had_any;
  }

  void exclusively(const std::string& connection, const std::stop_token& stop,
                   const std::function<void()>& work) override {
    File lock(folder_ / "locks" / ("refresh-" + sha256_hex(connection)), O_RDWR | O_CREAT);
    while (!lock.try_lock()) {
      throw_if_stopped(stop);
      std::this_thread::sleep_for(kLockPoll);
    }
    work();
  }

  bool claim_inquiry(const std::string& token_hash, Instant now, Duration interval) override {
    const auto was_asked = [&] {
      return database_
          ->query_text("SELECT token_hash FROM token_expiries WHERE token_hash = ?1 AND abs(asked_at - ?2) < ?3",
                       {token_hash, stored(now), stored(now + interval) - stored(now)})
          .has_value();
    };
    if (was_asked()) return false;  // The usual answer takes no write lock.
    bool is_ours = false;
    database_->transaction([&] {
      is_ours = !was_asked();
      if (is_ours) note_inquiry(token_hash, {}, now);
    });
    return is_ours;
  }

  void note_expiry(const std::string& token_hash, Instant expires_at, Instant now) override {
    database_->transaction([&] { note_inquiry(token_hash, stored(expires_at), now); });
  }

  std::optional<Instant> noted_expiry(const std::string& token_hash) override {
    std::optional<Instant> found;
    database_->query("SELECT expires_at FROM token_expiries WHERE token_hash = ?1 AND expires_at IS NOT NULL",
                     {token_hash}, [&](const Row& row) { found = instant_at(row, 0); });
    return found;
  }

  void put_link(const StoredLink& link, Instant now) override {
    database_->transaction([&] {
      database_->execute("DELETE FROM client_links WHERE connection = ?1 OR expires_at <= ?2",
                         {link.connection, stored(now)});
      database_->execute("INSERT INTO client_links VALUES (?1, ?2, ?3, ?4)",
                         {link.connection, link.token_hash, link.binding, stored(link.expires_at)});
    });
  }

  std::optional<StoredLink> find_link(const std::string& token_hash, Instant now) override {
    std::optional<StoredLink> found;
    database_->query(
        "SELECT connection, binding, expires_at FROM client_links WHERE token_hash = ?1 AND expires_at > ?2",
        {token_hash, stored(now)},
        [&](const Row& row) { found = {row.text(0), token_hash, row.text(1), instant_at(row, 2)}; });
    return found;
  }

  void add_authorisation(const StoredAuthorisation& authorisation, Instant now) override {
    const auto& [state_hash, connection, binding, redirect_uri, link_hash, expires_at] = authorisation;
    database_->transaction([&] {
      database_->execute("DELETE FROM authorisations WHERE expires_at <= ?1", {stored(now)});
      database_->execute(
          "DELETE FROM authorisations WHERE connection = ?1 AND link_hash = ?2 AND sequence NOT IN ("
          "SELECT sequence FROM authorisations WHERE connection = ?1 AND link_hash = ?2 "
          "ORDER BY (taken = 1 AND outcome = '') DESC, sequence DESC LIMIT ?3)",
          {connection, link_hash, kMostAuthorisations - 1});
      database_->execute(
          "INSERT INTO authorisations (state_hash, connection, binding, redirect_uri, link_hash, expires_at, taken, "
          "outcome) VALUES (?1, ?2, ?3, ?4, ?5, ?6, 0, '')",
          {state_hash, connection, binding, redirect_uri, link_hash, stored(expires_at)});
    });
  }

  std::optional<StoredAuthorisation> take_authorisation(const std::string& state_hash, Instant now) override {
    std::optional<StoredAuthorisation> taken;
    database_->query(
        "UPDATE authorisations SET taken = 1 WHERE state_hash = ?1 AND taken = 0 AND expires_at > ?2 "
        "RETURNING connection, binding, redirect_uri, link_hash, expires_at",
        {state_hash, stored(now)}, [&](const Row& row) {
          taken = {state_hash, row.text(0), row.text(1), row.text(2), row.text(3), instant_at(row, 4)};
        });
    return taken;
  }

  bool complete(const StoredAuthorisation& authorisation, const SealedCredentials& credentials) override {
    bool stands = false;
    database_->transaction([&] {
      stands = database_->query_text("SELECT connection FROM authorisations WHERE state_hash = ?1",
                                     {authorisation.state_hash}) &&
               (authorisation.link_hash.empty() ||
                database_->execute("DELETE FROM client_links WHERE token_hash = ?1", {authorisation.link_hash}) > 0);
      if (stands) put(credentials);
    });
    return stands;
  }

  void set_outcome(const std::string& state_hash, const std::string& outcome) override {
    database_->execute("UPDATE authorisations SET outcome = ?2 WHERE state_hash = ?1", {state_hash, outcome});
  }

  std::string outcome(const std::string& state_hash) override {
    return database_->query_text("SELECT outcome FROM authorisations WHERE state_hash = ?1", {state_hash}).value_or("");
  }

 private:
  // With no expiry, the one that is known stays.
  void note_inquiry(const std::string& token_hash, const Parameter& expires_at, Instant now) {
    database_->execute(
        "INSERT INTO token_expiries VALUES (?1, ?2, ?3) "
        "ON CONFLICT (token_hash) DO UPDATE SET asked_at = ?2, expires_at = coalesce(?3, token_expiries.expires_at)",
        {token_hash, stored(now), expires_at});
    database_->execute("DELETE FROM token_expiries WHERE asked_at < ?1", {stored(now - kMemoryOfTokens)});
  }

  std::filesystem::path folder_;
  std::unique_ptr<Database> database_;
};

}  // namespace

std::unique_ptr<CredentialStore> open_credential_store(const std::filesystem::path& folder) {
  return std::make_unique<SqliteCredentials>(folder);
}

}  // namespace millrace::state
