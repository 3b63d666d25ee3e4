#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace millrace::api {

struct Metric {
  std::string_view name;  // A counter's ends in `_total`.
  std::string_view help;
};

// Numbers for Prometheus. Thread-safe.
class Metrics {
 public:
  using Labels = std::vector<std::pair<std::string_view, std::string_view>>;

  // A series starts at zero.
  void add(const Metric& metric, const Labels& labels, double amount);
  // In the text format, version 0.0.4.
  [[nodiscard]] std::string text() const;

 private:
  struct Family {
    std::string_view help;
    std::map<std::string, double> series;  // By their labels, as written.
  };

  mutable std::mutex mutex_;
  std::map<std::string_view, Family> families_;
};

}  // namespace millrace::api
