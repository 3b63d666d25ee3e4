#include "api/metrics.h"

#include "base/format.h"
#include "base/text.h"

namespace millrace::api {
namespace {

std::string escaped(std::string_view value) {
  std::string text;
  for (const char letter : value) {
    if (letter == '\\' || letter == '"' || letter == '\n') text += '\\';
    text += letter == '\n' ? 'n' : letter;
  }
  return text;
}

std::string written(const Metrics::Labels& labels) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : labels) pairs.push_back(formatted("{}=\"{}\"", name, escaped(value)));
  return pairs.empty() ? "" : "{" + join(pairs, ",") + "}";
}

}  // namespace

void Metrics::add(const Metric& metric, const Labels& labels, double amount) {
  const std::string key = written(labels);
  const std::scoped_lock lock(mutex_);
  families_.try_emplace(metric.name, metric.help).first->second.series[key] += amount;
}

std::string Metrics::text() const {
  const std::scoped_lock lock(mutex_);
  std::string text;
  for (const auto& [name, family] : families_) {
    text += formatted("# HELP {0} {1}\n# TYPE {0} {2}\n", name, family.help,
                      name.ends_with("_total") ? "counter" : "gauge");
    for (const auto& [labels, value] : family.series) text += formatted("{}{} {:.15g}\n", name, labels, value);
  }
  return text;
}

}  // namespace millrace::api
