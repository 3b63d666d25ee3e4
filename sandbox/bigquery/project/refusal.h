#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace millrace::sandbox::bigquery {

// BigQuery says no: as an HTTP error, or as a job's `errorResult`.
class Refusal : public std::runtime_error {
 public:
  Refusal(int status, std::string reason, const std::string& message)
      : std::runtime_error(message), status_(status), reason_(std::move(reason)) {}

  [[nodiscard]] int status() const { return status_; }
  [[nodiscard]] const std::string& reason() const { return reason_; }

 private:
  int status_;
  std::string reason_;
};

inline Refusal invalid(const std::string& message) {
  return {400, "invalid", message};
}

inline Refusal invalid_query(const std::string& message) {
  return {400, "invalidQuery", message};
}

inline Refusal not_found(const std::string& what) {
  return {404, "notFound", "Not found: " + what};
}

inline Refusal duplicate(const std::string& what) {
  return {409, "duplicate", "Already Exists: " + what};
}

// For what BigQuery itself may well accept.
inline Refusal not_modelled(const std::string& what) {
  return {400, "notImplemented", "The sandbox does not model " + what};
}

}  // namespace millrace::sandbox::bigquery
