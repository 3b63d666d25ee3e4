#pragma once

#include <string>

#include "base/dates.h"
#include "http/google_identity.h"

namespace millrace::http {

// The signed JWT that a service account trades for a token. Throws Error(auth) if the key is damaged.
std::string google_assertion(const GoogleIdentity& identity, const std::string& scope, Instant now);

}  // namespace millrace::http
