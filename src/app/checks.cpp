#include "app/checks.h"

#include <algorithm>

#include "app/connections.h"
#include "app/lookup.h"
#include "app/notifications.h"
#include "config/reader.h"

namespace millrace::app {
namespace {

void try_connection(Workspace& workspace, Check& check, const std::stop_token& stop) {
  check.finding = count_of(std::ssize(workspace.source(check.name).list_accounts(stop)), "account");
  try {
    const CredentialStatus status = probe_credentials(workspace, check.name, stop);
    if (status.expires_at) check.finding += ", until " + to_text(std::chrono::floor<Days>(*status.expires_at));
    if (status.problem) check.warnings.push_back(*status.problem);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::cancelled) throw;
    check.warnings.push_back(
        {Severity::warning, formatted("cannot tell when the token expires: {}", error.what()), error.fix()});
  }
}

}  // namespace

Diagnostics validate(Workspace& workspace) {
  Diagnostics diagnostics = workspace.diagnostics();
  if (has_errors(diagnostics)) return diagnostics;
  diagnostics.append_range(config::check_readiness(workspace.definitions()));
  for (const auto& connection : workspace.definitions().connections) {
    if (!connection.unusable.empty()) continue;
    if (const auto problem = credential_status(workspace, connection.name).problem) add_once(diagnostics, *problem);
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
    // Only by name, since people get a message.
    for (const auto& channel : workspace.definitions().notifications) checks.push_back({"channel", channel.name});
    look_up("connection, destination or channel", checks, name);
    std::erase_if(checks, [&](const Check& check) { return check.name != name; });
  }

  for (Check& check : checks) {
    try {
      if (check.kind == "connection") {
        try_connection(workspace, check, stop);
      } else if (check.kind == "channel") {
        check.finding = send_test_notification(workspace, check.name, stop);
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
