#pragma once

#include "api/call.h"

namespace millrace::api {

// Guards, routes, logs and counts a request. Whatever goes wrong is in the reply.
Reply answer(Shared& server, const Request& request);

}  // namespace millrace::api
