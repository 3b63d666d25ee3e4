#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/clock.h"
#include "base/diagnostic.h"

namespace millrace::api {

// One JSON object a line. Nothing that a client sent belongs in it. Thread-safe.
class Log {
 public:
  // Takes a whole line with its end, one at a time.
  using Sink = std::function<void(const std::string&)>;
  using Details = std::vector<std::pair<std::string_view, std::variant<std::string, std::int64_t>>>;

  Log(const Clock& clock, Sink sink) : clock_(clock), sink_(std::move(sink)) {}

  void write(Severity severity, std::string_view event, const Details& details = {});
  // Adds its message and fix to the details.
  void write(std::string_view event, const Diagnostic& diagnostic, Details details = {});

 private:
  const Clock& clock_;
  std::mutex mutex_;
  Sink sink_;
};

}  // namespace millrace::api
