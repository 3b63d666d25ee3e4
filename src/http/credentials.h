#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "http/transport.h"
#include "model/settings.h"

namespace millrace::http {

// What proves who we are, and what must therefore never be repeated.
struct Credentials {
  Pairs headers;
  Pairs parameters;
  std::vector<std::string> secrets;

  [[nodiscard]] Request sign(Request request) const;
  // Text from a server, without the secrets and fit for a message.
  [[nodiscard]] std::string quote(std::string_view text) const;
};

// A secret setting without the blanks that pasting adds; empty if it is not set. Throws Error(auth) if it holds a
// control character.
std::string secret_setting(const Settings& settings, std::string_view name);

}  // namespace millrace::http
