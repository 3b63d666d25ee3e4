#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "sandbox/bigquery/records.h"
#include "sandbox/kit/faults.h"

namespace millrace::sandbox::bigquery {

// ---- In place of the request, which has no effect. So are RawReply, HtmlPage and DropConnection.

// Such as {403, "rateLimitExceeded"}, {403, "quotaExceeded"} or {412, "conditionNotMet"}.
struct ApiError {
  int status = 503;
  std::string reason = "backendError";
  std::string message = "Error encountered during execution. Retrying may solve the problem.";
};

// ---- After the request took effect. So are CutBody and Latency.

// The connection closes with no reply; or, with a `status` such as 503, the reply is a `backendError`.
struct LoseReply {
  int status = 0;
};

// ---- On the job that the request creates: jobs.insert, a multipart upload, or the last chunk of a resumable one.

// It changes nothing, and ends DONE with this `errorResult`.
struct FailJob {
  std::string reason = "backendError";
  std::string message = "Error encountered during execution. Retrying may solve the problem.";
};

// It stays unfinished, with no effect, for that many polls or until `release_jobs`. It can be cancelled.
struct HoldJob {
  int polls = kUntilCleared;
  std::string state = "RUNNING";  // Or "PENDING".
};

// ---- On a resumable upload

// Only the first `kept` bytes of a chunk are stored, and the reply is 308. With nothing stored it has no Range.
struct ShortChunk {
  std::int64_t kept = 0;
};

// The session ends for good, at a chunk or a status probe.
struct DeadSession {
  int status = 404;  // Or 410.
};

using Fault = std::variant<RawReply, HtmlPage, DropConnection, ApiError, LoseReply, CutBody, Latency, FailJob, HoldJob,
                           ShortChunk, DeadSession>;
using Match = BasicMatch<Request>;

}  // namespace millrace::sandbox::bigquery
