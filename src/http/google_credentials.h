#pragma once

#include <functional>
#include <memory>
#include <string>

#include "http/credentials.h"
#include "http/google_identity.h"
#include "model/platform.h"

namespace millrace::http {

// Access tokens for the scope, fetched when first needed and kept in memory until shortly before they expire.
// The identity is looked up anew for each.
std::shared_ptr<CredentialSource> google_credentials(std::function<GoogleIdentity()> find_identity, std::string scope,
                                                     SourceContext context);

}  // namespace millrace::http
