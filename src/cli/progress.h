#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "engine/environment.h"

namespace indicators {
class ProgressBar;
}

namespace millrace::cli {

// Shows on standard error how a run is going: a bar on a terminal, else a line now and then. Thread-safe.
class Progress {
 public:
  Progress();
  ~Progress();

  void update(const std::string& transfer, const std::vector<engine::TableProgress>& tables);
  // Prints a line above the bar.
  void announce(const std::string& message);
  // Takes the bar off the screen.
  void clear();

 private:
  void erase_bar();

  std::mutex mutex_;
  bool on_terminal_;
  std::chrono::steady_clock::time_point next_update_;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

}  // namespace millrace::cli
