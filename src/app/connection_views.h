#pragma once

#include "app/authorisation.h"
#include "model/json.h"

// What `--json` prints about credentials. Scripts depend on these keys.
namespace millrace::app {

Json view(const CredentialStatus& status);
Json view(const Connected& connected);
Json view(const ClientLink& link);

}  // namespace millrace::app
