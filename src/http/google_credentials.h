#pragma once

#include <memory>
#include <string>

#include "http/credentials.h"
#include "http/google_identity.h"
#include "model/platform.h"

namespace millrace::http {

// Access tokens for the scope, fetched when first needed and kept in memory until shortly before they expire.
std::shared_ptr<CredentialSource> google_credentials(GoogleIdentity identity, std::string scope, SourceContext context);

}  // namespace millrace::http
