#include "app/passes.h"

#include "base/base64.h"
#include "base/error.h"
#include "base/format.h"
#include "base/hashing.h"
#include "base/password.h"
#include "state/pass_store.h"

namespace millrace::app {
namespace {

constexpr std::size_t kShortestPassword = 12;
constexpr std::size_t kLongestPassword = 256;
constexpr std::size_t kLongestName = 100;
constexpr std::size_t kIdLength = 12;

void require_fit(std::string_view password) {
  const std::size_t length = password_length(password);
  if (length >= kShortestPassword && length <= kLongestPassword) return;
  throw Error(ErrorKind::definition,
              length < kShortestPassword ? "the password is too short" : "the password is too long",
              formatted("use {} to {} characters", kShortestPassword, kLongestPassword));
}

}  // namespace

Passes::Passes(const std::filesystem::path& own_folder, Clock& clock)
    : store_(state::open_pass_store(own_folder)), clock_(clock) {}

// Secrets are random and long, so a quick hash guards them as well as a slow one would.
std::optional<Pass> Passes::find(Pass::Kind kind, std::string_view secret) {
  auto pass = store_->find(kind, sha256_hex(secret));
  if (pass && pass->expires_at && *pass->expires_at <= clock_.now()) pass.reset();
  return pass;
}

IssuedPass Passes::issue(Pass pass, std::optional<Duration> lifetime) {
  pass.id = sha256_hex(random_token()).substr(0, kIdLength);
  pass.created_at = std::chrono::floor<std::chrono::seconds>(clock_.now());
  if (lifetime) pass.expires_at = pass.created_at + *lifetime;
  // The prefix lets a secret scanner know a token.
  std::string secret = (pass.kind == Pass::Kind::token ? "millrace_" : "") + random_token();
  store_->add(pass, sha256_hex(secret));
  return {std::move(pass), std::move(secret)};
}

bool Passes::has_password() {
  return store_->password_hash().has_value();
}

std::string Passes::reset_password() {
  store_->set_password_hash(std::nullopt);
  return issue({.kind = Pass::Kind::setup}, kSetupLifetime).secret;
}

bool Passes::is_the_password(std::string_view password) {
  const auto hash = store_->password_hash();
  // The command line may have reset it meanwhile.
  return hash && password_matches(*hash, password) && store_->password_hash() == hash;
}

Login Passes::begin_session() {
  return {issue({.kind = Pass::Kind::session, .role = Role::admin}, kSessionLifetime),
          issue({.kind = Pass::Kind::browser}, kBrowserLifetime)};
}

std::optional<Login> Passes::set_up(std::string_view secret, std::string_view password) {
  const std::scoped_lock lock(password_mutex_);
  if (!find(Pass::Kind::setup, secret)) return std::nullopt;
  require_fit(password);
  store_->set_password_hash(hash_password(password));
  return begin_session();
}

std::optional<Login> Passes::change_password(std::string_view current, std::string_view password) {
  require_fit(password);
  const std::scoped_lock lock(password_mutex_);
  if (!is_the_password(current)) return std::nullopt;
  store_->set_password_hash(hash_password(password));
  return begin_session();
}

std::optional<Login> Passes::log_in(std::string_view password) {
  const std::scoped_lock lock(password_mutex_);
  if (!is_the_password(password)) return std::nullopt;
  return begin_session();
}

void Passes::log_out(const Pass& session) {
  store_->remove(Pass::Kind::session, session.id);
}

IssuedPass Passes::create_token(std::string_view name, Role role) {
  name = trim(name);
  if (name.empty() || name.size() > kLongestName || printable(name) != name) {
    throw Error(ErrorKind::definition, "that cannot be the name of a token",
                formatted("say what it is for, in one line of up to {} bytes", kLongestName));
  }
  return issue({.kind = Pass::Kind::token, .name = std::string(name), .role = role}, std::nullopt);
}

std::vector<Pass> Passes::tokens() {
  return store_->list(Pass::Kind::token);
}

void Passes::revoke_token(const std::string& id) {
  if (store_->remove(Pass::Kind::token, id)) return;
  // What was given may be the token itself, so it is not repeated.
  throw Error(ErrorKind::definition, "there is no token with that id", "`millrace token list` shows the ids");
}

}  // namespace millrace::app
