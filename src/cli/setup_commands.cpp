#include <algorithm>
#include <cstdlib>

#include "app/new_workspace.h"
#include "app/views.h"
#include "base/format.h"
#include "cli/commands.h"
#include "cli/json_output.h"
#include "cli/messages.h"

namespace millrace::cli {

Exit init(Session& session) {
  const bool has_token = std::getenv(std::string(app::kStarterTokenVariable).c_str()) != nullptr;
  app::write_starter(session.folder(), has_token);
  const std::string file = (session.folder() / app::kDefinitionsFile).lexically_normal();
  if (session.wants_json()) {
    print_json({{"file", file}});
    return Exit::success;
  }
  std::cout << formatted("Wrote {}.\n", printable(file));
  if (!has_token) {
    std::cout << formatted(
        "Run `millrace connect meta` to store a Meta token; or put it in {}, and uncomment `access_token`.\n",
        app::kStarterTokenVariable);
  }
  std::cout << "`millrace test` tries the connection, and `millrace sync` fills the warehouse.\n";
  return Exit::success;
}

Exit validate(Session& session) {
  app::Workspace& workspace = session.unchecked_workspace();
  const Diagnostics diagnostics = app::validate(workspace);
  const auto mistakes = std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity);
  if (session.wants_json()) {
    print_json({{"valid", mistakes == 0}, {"diagnostics", diagnostics}});
  } else if (print_diagnostics(std::cerr, diagnostics); mistakes > 0) {
    std::cout << formatted("{} found.\n", count_of(mistakes, "mistake"));
  } else {
    const auto& transfers = workspace.definitions().transfers;
    long tables = 0;
    for (const auto& transfer : transfers) tables += std::ssize(transfer.tables);
    std::cout << formatted("{} is valid: {}, {}.\n", app::kDefinitionsFile, count_of(std::ssize(transfers), "transfer"),
                           count_of(tables, "table"));
  }
  return mistakes == 0 ? Exit::success : Exit::wrong_usage;
}

Exit test(Session& session, const std::string& name) {
  const auto checks = app::try_out(session.workspace(), name, {});
  if (session.wants_json()) {
    print_json(app::view(checks));
  } else {
    std::vector<ResultRow> rows;
    rows.reserve(checks.size());
    for (const auto& check : checks)
      rows.push_back({check.kind, check.name, check.failure ? "failed" : "ok", check.finding});
    print_table(std::cout, {{"kind"}, {"name"}, {"result"}, {"detail"}}, rows);
    for (const auto& check : checks) {
      if (check.failure) print_diagnostic(std::cerr, *check.failure, check.name);
      print_diagnostics(std::cerr, check.warnings, check.name);
    }
  }
  const bool all_work = std::ranges::none_of(checks, [](const app::Check& check) { return check.failure.has_value(); });
  return all_work ? Exit::success : Exit::failed;
}

}  // namespace millrace::cli
