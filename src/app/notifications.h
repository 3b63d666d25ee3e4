#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "app/workspace.h"

// Noticing and sending are apart, so that a channel that is down holds up no sync. Any thread or process may call
// these. Those that return diagnostics never throw: what went wrong comes back as warnings, to be logged.
namespace millrace::app {

// Opens and closes the transfer's incidents, and queues their messages. It touches only the state. `auto_pause` is the
// reason, if this run paused the transfer.
Diagnostics note_run_end(Workspace& workspace, const Run& run, const std::optional<Diagnostic>& auto_pause);

// Queues messages for data gone stale and tokens about to expire. It touches only the state; once a minute is enough.
Diagnostics check_for_incidents(Workspace& workspace);

// Tries each queued message that is due, once. A channel that does not answer takes up to 15 seconds.
Diagnostics deliver_notifications(Workspace& workspace, const std::stop_token& stop);

// Sends a test message now, past the queue and the channel's filters, and says who took it. Throws Error.
std::string send_test_notification(Workspace& workspace, const std::string& channel, const std::stop_token& stop);

}  // namespace millrace::app
