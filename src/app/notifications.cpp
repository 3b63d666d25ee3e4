#include "app/notifications.h"

namespace millrace::app {

Diagnostics note_run_end(Workspace& /*workspace*/, const Run& /*run*/,
                         const std::optional<Diagnostic>& /*auto_pause*/) {
  return {};
}

Diagnostics check_for_incidents(Workspace& /*workspace*/) {
  return {};
}

Diagnostics deliver_notifications(Workspace& /*workspace*/, const std::stop_token& /*stop*/) {
  return {};
}

std::string send_test_notification(Workspace& /*workspace*/, const std::string& /*channel*/,
                                   const std::stop_token& /*stop*/) {
  throw Error(ErrorKind::definition, "this build cannot send notifications");
}

}  // namespace millrace::app
