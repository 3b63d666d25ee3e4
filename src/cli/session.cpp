#include "cli/session.h"

#include <algorithm>

#include "cli/json_output.h"
#include "cli/messages.h"

namespace millrace::cli {

Exit exit_for(const Error& error) {
  return error.kind() == ErrorKind::definition ? Exit::wrong_usage : Exit::failed;
}

Exit combine(const std::vector<Exit>& exits) {
  if (std::ranges::adjacent_find(exits, std::not_equal_to{}) == exits.end()) {
    return exits.empty() ? Exit::success : exits.front();
  }
  const bool any_got_through =
      std::ranges::contains(exits, Exit::success) || std::ranges::contains(exits, Exit::partial_success);
  return any_got_through ? Exit::partial_success : Exit::failed;
}

app::Workspace& Session::unchecked_workspace() {
  if (!workspace_) {
    const auto announce = [this](const std::string& message) { progress_.announce(message); };
    workspace_ = std::make_unique<app::Workspace>(folder(), app::real_services(folder(), clock_, announce));
  }
  return *workspace_;
}

app::Workspace& Session::workspace() {
  mistakes_ = unchecked_workspace().diagnostics();
  std::erase_if(mistakes_, [](const Diagnostic& diagnostic) { return diagnostic.severity != Severity::error; });
  if (!mistakes_.empty()) throw Error(ErrorKind::definition, "the definitions have mistakes");
  return *workspace_;
}

Exit Session::fail(const Error& error) {
  progress_.clear();
  const Diagnostics diagnostics = mistakes_.empty() ? Diagnostics{to_diagnostic(error)} : mistakes_;
  print_diagnostics(std::cerr, diagnostics);
  if (wants_json()) print_json({{"diagnostics", diagnostics}});
  return exit_for(error);
}

}  // namespace millrace::cli
