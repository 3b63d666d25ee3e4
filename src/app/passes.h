#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "model/pass_store.h"

namespace millrace::app {

inline constexpr auto kSetupLifetime = std::chrono::hours(1);
inline constexpr auto kSessionLifetime = Days(14);
inline constexpr auto kBrowserLifetime = Days(365);

// The one time that a pass's secret is known.
struct IssuedPass {
  Pass pass;
  std::string secret;
};

struct Login {
  IssuedPass session;
  IssuedPass browser;
};

// The server's password, sessions and API tokens. Thread-safe, and at once in step with other processes.
class Passes {
 public:
  Passes(const std::filesystem::path& own_folder, Clock& clock);

  // Unset if it is unknown, revoked or expired.
  std::optional<Pass> find(Pass::Kind kind, std::string_view secret);

  bool has_password();
  // Forgets the password, the sessions and earlier set-up secrets, and gives a secret that sets a new password.
  std::string reset_password();

  // These are unset if the secret or the current password is wrong. Setting a password ends all earlier sessions;
  // an unfit one is Error(definition).
  std::optional<Login> set_up(std::string_view secret, std::string_view password);
  std::optional<Login> change_password(std::string_view current, std::string_view password);
  std::optional<Login> log_in(std::string_view password);
  void log_out(const Pass& session);

  // Throws Error(definition) for an unfit name.
  IssuedPass create_token(std::string_view name, Role role);
  std::vector<Pass> tokens();
  // Throws Error(definition) if there is none.
  void revoke_token(const std::string& id);

 private:
  IssuedPass issue(Pass pass, std::optional<Duration> lifetime);
  bool is_the_password(std::string_view password);
  Login begin_session();

  std::unique_ptr<PassStore> store_;
  Clock& clock_;
  // One hash at a time bounds their memory, and no login can straddle a change of password.
  std::mutex password_mutex_;
};

}  // namespace millrace::app
