#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "engine/fetch_piece.h"

namespace millrace::engine {

// Decides how far a failure reaches, so that a run spends no requests on pieces that cannot succeed or be used.
class FailurePolicy {
 public:
  explicit FailurePolicy(const RunPlan& plan) : plan_(plan) {}

  void note_success(const Task& task);
  // Returns the error as it should be reported: with the piece's days, if it concerns only them.
  Error note_failure(const Task& task, const Error& error);

  [[nodiscard]] std::optional<Error> reason_to_skip(const Task& task) const;

 private:
  const RunPlan& plan_;
  std::map<std::string, Error> dead_connections_;
  std::map<std::pair<std::size_t, std::string>, Error> dead_accounts_;  // By table and account.
  std::map<std::string, int> failures_in_a_row_;                        // By connection.
};

}  // namespace millrace::engine
