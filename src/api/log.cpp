#include "api/log.h"

#include "model/json.h"

namespace millrace::api {

void Log::write(Severity severity, std::string_view event, const Details& details) {
  Json line = {{"time", to_text(clock_.now())},
               {"level", severity == Severity::note ? "info" : name_of(severity)},
               {"event", event}};
  for (const auto& [name, value] : details) line[name] = std::visit([](const auto& each) { return Json(each); }, value);
  const std::scoped_lock lock(mutex_);
  sink_(dump(line) + '\n');
}

void Log::write(std::string_view event, const Diagnostic& diagnostic, Details details) {
  details.emplace_back("message", diagnostic.message);
  if (!diagnostic.fix.empty()) details.emplace_back("fix", diagnostic.fix);
  if (diagnostic.line > 0) details.emplace_back("line", diagnostic.line);
  write(diagnostic.severity, event, details);
}

}  // namespace millrace::api
