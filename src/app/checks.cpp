#include "app/checks.h"

#include <algorithm>

#include "app/lookup.h"
#include "config/reader.h"

namespace millrace::app {

Diagnostics validate(Workspace& workspace) {
  Diagnostics diagnostics = workspace.diagnostics();
  if (has_errors(diagnostics)) return diagnostics;
  diagnostics.append_range(config::check_readiness(workspace.definitions()));
  for (const auto& connection : workspace.definitions().connections) {
    try {
      if (connection.unusable.empty()) workspace.source(connection.name);
    } catch (const Error& error) {
      diagnostics.push_back({Severity::warning, error.what(), error.fix()});
    }
  }
  std::ranges::stable_sort(diagnostics, {}, &Diagnostic::line);
  return diagnostics;
}

std::vector<Check> try_out(Workspace& workspace, const std::string& name, const std::stop_token& stop) {
  std::vector<Check> checks;
  for (const auto& connection : workspace.definitions().connections) checks.push_back({"connection", connection.name});
  for (const auto& destination : workspace.definitions().destinations)
    checks.push_back({"destination", destination.name});
  if (!name.empty()) {
    look_up("connection or destination", checks, name);
    std::erase_if(checks, [&](const Check& check) { return check.name != name; });
  }

  for (Check& check : checks) {
    try {
      if (check.kind == "connection") {
        check.finding = count_of(std::ssize(workspace.source(check.name).list_accounts(stop)), "account");
      } else {
        Destination& destination = workspace.destination(check.name);
        destination.test(stop);
        check.warnings = destination.open(Access::read, stop)->caveats();
        check.finding = "can be written";
      }
    } catch (const Error& error) {
      check.failure = to_diagnostic(error);
    }
  }
  return checks;
}

}  // namespace millrace::app
