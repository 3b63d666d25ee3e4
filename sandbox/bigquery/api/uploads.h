#pragma once

#include <string>

#include "sandbox/bigquery/api/call.h"

namespace millrace::sandbox::bigquery {

struct Multipart {
  std::string job;
  std::string file;
};

// Throws Refusal unless it has exactly these two parts.
Multipart read_multipart(const Request& request);

// `origin` is the sandbox's own URL.
HttpReply start_upload(const Call& call, const std::string& origin);
// A chunk, or a question about the status.
HttpReply continue_upload(const Call& call);

}  // namespace millrace::sandbox::bigquery
