#pragma once

#include <functional>

#include "sandbox/bigquery/api/call.h"
#include "sandbox/google/google_sandbox.h"

namespace millrace::sandbox::bigquery {

// What stands between a request and `answer`: the faults, the check of its token, and the form of errors.
HttpReply pass_through_gateway(const Request& request, Faults& faults, const GoogleSandbox& google,
                               const std::function<HttpReply()>& answer);

}  // namespace millrace::sandbox::bigquery
