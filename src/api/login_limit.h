#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/clock.h"

namespace millrace::api {

// Rations guesses at the password. Strangers have an allowance for each address and a common one. Whoever has logged in
// before has one of their own, which no stranger can spend. Thread-safe.
class LoginLimit {
 public:
  struct Guesser {
    std::string key;  // A stranger's address, or the id of a pass.
    bool is_known = false;
  };

  explicit LoginLimit(Clock& clock) : clock_(clock) {}

  // Spends a guess, or throws Refusal with the time to wait.
  void spend(const Guesser& guesser);
  // The guess was right, so it does not count.
  void refund(const Guesser& guesser);

 private:
  Clock& clock_;
  std::mutex mutex_;
  // When each allowance will be whole again.
  std::map<std::string, Instant> whole_at_;
  Instant common_whole_at_;
};

}  // namespace millrace::api
