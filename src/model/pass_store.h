#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/dates.h"

namespace millrace {

// Each may do all that those before it may.
enum class Role : std::uint8_t { anyone, read, admin };

constexpr auto keywords(Role /*tag*/) {
  return std::array{"anyone", "read", "admin"};
}

// A secret that the server handed out. Only its hash is kept.
struct Pass {
  enum class Kind : std::uint8_t {
    token,
    session,
    setup,    // Sets the password, once.
    browser,  // Marks a browser that has logged in before. It opens nothing.
  };

  std::string id;
  Kind kind = Kind::token;
  std::string name;
  Role role = Role::anyone;
  Instant created_at;
  std::optional<Instant> expires_at;
};

constexpr auto keywords(Pass::Kind /*tag*/) {
  return std::array{"token", "session", "setup", "browser"};
}

// Who may use the server. Each method is atomic, durable on return, and safe to call from any thread or process.
class PassStore {
 public:
  virtual ~PassStore() = default;

  virtual std::optional<std::string> password_hash() = 0;
  // Replaces or forgets the password, and forgets every pass but the tokens.
  virtual void set_password_hash(const std::optional<std::string>& hash) = 0;

  // Also forgets the passes that had expired when this one was created.
  virtual void add(const Pass& pass, const std::string& secret_hash) = 0;
  virtual std::optional<Pass> find(Pass::Kind kind, const std::string& secret_hash) = 0;
  // Oldest first.
  virtual std::vector<Pass> list(Pass::Kind kind) = 0;
  // False if there was none.
  virtual bool remove(Pass::Kind kind, const std::string& id) = 0;
};

}  // namespace millrace
