#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "http/redaction.h"
#include "http/transport.h"
#include "model/settings.h"

namespace millrace::http {

// What proves who we are, and what must therefore never be repeated.
struct Credentials {
  Pairs headers;
  Pairs parameters;
  std::vector<std::string> secrets;
  std::string remedy;  // How the user replaces them.

  [[nodiscard]] Request sign(Request request) const;
  // Text from a server, without the secrets and fit for a message.
  [[nodiscard]] std::string quote(std::string_view text) const;

  bool operator==(const Credentials&) const = default;
};

// Credentials that may expire and be replaced. Thread-safe. Failures are thrown as Error.
class CredentialSource {
 public:
  virtual ~CredentialSource() = default;

  // Renews them first if they are about to expire.
  virtual Credentials current(const std::stop_token& stop) = 0;
  // A server has refused these. Returns whether `current` now gives others.
  virtual bool renew(const Credentials& refused, const std::stop_token& stop) = 0;
};

std::shared_ptr<CredentialSource> fixed_credentials(Credentials credentials);

// A secret setting without the blanks that pasting adds; empty if it is not set. Throws Error(auth) if it holds a
// control character.
std::string secret_setting(const Settings& settings, std::string_view name);

}  // namespace millrace::http
