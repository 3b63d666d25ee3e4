#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "app/connections.h"

namespace millrace::cli {

// The same each time, since platforms want the redirect URI registered.
inline constexpr int kUsualRedirectPort = 8765;

struct BrowserOptions {
  bool paste = false;  // There is no browser on this machine.
  std::optional<int> port;
  std::string redirect_uri;  // Another than ours, from which the address is pasted.
  int timeout_seconds = 600;
};

// Sends the user to the platform, and waits for the answer: at a port of this machine, at the server's `public_url`,
// or pasted.
app::Connected sign_in_with_browser(app::Workspace& workspace, const std::string& connection,
                                    const BrowserOptions& options, const std::stop_token& stop);

}  // namespace millrace::cli
