#pragma once

#include <optional>

#include "api/http/message.h"
#include "app/passes.h"

// How passes travel: a token in the Authorization header, the others in cookies.
namespace millrace::api {

// These throw Refusal.
Pass authenticate(app::Passes& passes, const Request& request);
void authorise(const Pass& caller, Role needed);

// Set if the browser has logged in before.
std::optional<Pass> recognise_browser(app::Passes& passes, const Request& request);

void set_cookies(Reply& reply, const app::Login& login, bool https_only);
void clear_session_cookie(Reply& reply, bool https_only);

}  // namespace millrace::api
