#pragma once

#include "app/workspace.h"

namespace millrace::testing {

// Adds the platform `standard`, for an OAuthSandbox. All that it says about credentials is its OAuth declaration. It
// has one account, and a table `pages` with a row for each of five requests.
app::Services with_standard_platform(app::Services services);

}  // namespace millrace::testing
