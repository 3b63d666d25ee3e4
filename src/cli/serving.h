#pragma once

#include <optional>
#include <string>

#include "api/server.h"
#include "cli/session.h"

// The commands about the server. Each prints its result and returns its exit status, or throws Error.
namespace millrace::cli {

// Until Ctrl-C or SIGTERM.
Exit serve(Session& session, const api::Address& address);
// With an address, it goes on to serve there.
Exit demo(Session& session, const std::optional<api::Address>& address);

Exit reset_password(Session& session);
Exit create_token(Session& session, const std::string& name, bool admin);
Exit list_tokens(Session& session);
Exit revoke_token(Session& session, const std::string& id);

}  // namespace millrace::cli
