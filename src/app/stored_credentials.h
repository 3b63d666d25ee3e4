#pragma once

#include <memory>

#include "app/workspace.h"

namespace millrace::app {

// Gives what the vault holds at the moment of asking, so it sees at once what another process has stored. It refreshes
// a token shortly before its end and when it is refused, once for all threads and processes. The connection's platform
// must have a SignIn.
std::shared_ptr<http::CredentialSource> stored_credentials(Workspace& workspace,
                                                           const ConnectionDefinition& connection);

Error revoked_grant(const std::string& connection);

}  // namespace millrace::app
