#pragma once

#include <string>

#include "base/error.h"
#include "destinations/postgres/address.h"

namespace millrace::postgres {

// What the server or libpq reported.
struct Failure {
  std::string state;  // The SQLSTATE. Empty if the failure is libpq's own.
  std::string message;
  std::string hint;

  // Whether the same transaction may well succeed if it is made again.
  [[nodiscard]] bool is_contention() const { return state == "40001" || state == "40P01" || state == "55P03"; }
};

// From libpq's verbose account of a connection that failed, which is the only place that has its SQLSTATE.
Failure connection_failure(const std::string& report);

Error translate(const Failure& failure, const Address& address, const std::string& role);

}  // namespace millrace::postgres
