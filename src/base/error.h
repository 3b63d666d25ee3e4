#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/keywords.h"

namespace millrace {

enum class ErrorKind : std::uint8_t {
  auth,        // The credentials are no good, for any account.
  permission,  // This account cannot be read; others may be.
  throttled,   // A quota is spent.
  transient,   // The same request may work later.
  too_large,   // Ask for less.
  definition,  // What the user asked for cannot work.
  bad_data,    // A reply cannot be trusted.
  storage,     // The warehouse, the state or the spool failed.
  conflict,    // Another run, transfer or program holds what we need.
  cancelled,
};

constexpr auto keywords(ErrorKind /*tag*/) {
  return std::array{"auth",       "permission", "throttled", "transient", "too_large",
                    "definition", "bad_data",   "storage",   "conflict",  "cancelled"};
}

// The one exception type. Foreign errors are translated to it at the edge. Neither text may hold a credential.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& cause, std::string fix = {})
      : std::runtime_error(cause), kind_(kind), fix_(std::move(fix)) {}

  [[nodiscard]] ErrorKind kind() const { return kind_; }
  [[nodiscard]] const std::string& fix() const { return fix_; }

 private:
  ErrorKind kind_;
  std::string fix_;
};

// For the places that must report whatever was thrown.
inline Error as_error(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return *error;
  return {ErrorKind::storage, std::string("unexpected failure: ") + exception.what(),
          "try again, and report this if it keeps happening"};
}

}  // namespace millrace
