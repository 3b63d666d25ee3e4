#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include "base/dates.h"
#include "sandbox/kit/faults.h"
#include "sandbox/meta/request.h"

// A fault sees only the requests that it can affect, so only those count towards a match's `skip` and `times`.
namespace millrace::sandbox::meta {

// ---- On any request

// `status` may be 200.
struct GraphError {
  int status = 400;
  int code = 1;
  int subcode = 0;  // Left out if 0.
  std::string message = "An unknown error occurred";
  bool is_transient = false;
};

// The matching request starts a block on its account or on the whole app, unless one is running. Until the clock has
// moved on by `duration`, every call there gets HTTP 400 and headers that state the wait. It applies once unless the
// match gives a number of `times`; clearing it does not lift a running block.
struct Throttle {
  std::chrono::minutes duration{5};
  bool whole_app = false;
  int code = 0;  // If 0: 17/2446079 for an account, 4/1504022 for the app.
};

// Percentages of quota used, reported in the usage headers. They refuse nothing.
struct Usage {
  int account_percent = 0;
  int app_percent = 0;
};

// 190/463. See also MetaSandbox::expire_token_at.
struct ExpiredToken {};

// HTTP 403, code 200, on calls about an account. The account stays listed.
struct PermissionDenied {};

// Code 100, naming the field, on requests that ask for it.
struct RetiredField {
  std::string name;
};

// Sends X-Ad-Api-Version-Warning.
struct VersionWarning {};

// ---- On pages: accounts, entities, insights and job results

// A complete, valid answer with no rows.
struct EmptyAnswer {};

// The real page, with a `next` that leads to the same page again (from a first page: by a cursor to the start).
struct PagingLoop {};

// No rows, and a `next` with a new cursor to where this page would have begun.
struct EmptyPage {};

// A page after the first begins with the last object of the page before.
struct RepeatedObject {};

// `next` points at another server, such as "http://127.0.0.1:8702". The cursors stay good.
struct ForeignNextLink {
  std::string origin;
};

// ---- "Please reduce the amount of data you're asking for" (HTTP 500, code 1)

// A direct insights query with more than `rows` rows in all is refused, once `good_pages` pages have been served.
struct DirectRowLimit {
  std::int64_t rows = 0;
  int good_pages = 0;
};

// A job with more than `rows` rows in all ends as `Job Failed`, with 100/1487534.
struct JobRowLimit {
  std::int64_t rows = 0;
};

// An entity list is refused if its `limit` is above this.
struct EntityPageLimit {
  int limit = 0;
};

// ---- On starting a job for more than `above_days` days. Otherwise jobs take MetaOptions::job_duration.

enum class JobOutcome : std::uint8_t { completes, fails, skipped, hangs };  // A hanging job stays running at 100%.

struct JobFault {
  JobOutcome outcome = JobOutcome::completes;
  Duration duration{};  // Clock time until the outcome.
  int above_days = 0;
  GraphError error{.code = -2, .subcode = 2490547, .message = "The report could not be generated"};  // If it fails.
};

using Fault =
    std::variant<RawReply, HtmlPage, CutBody, DropConnection, Latency, GraphError, Throttle, Usage, ExpiredToken,
                 PermissionDenied, RetiredField, VersionWarning, EmptyAnswer, PagingLoop, EmptyPage, RepeatedObject,
                 ForeignNextLink, DirectRowLimit, JobRowLimit, EntityPageLimit, JobFault>;

using Match = BasicMatch<Request>;

}  // namespace millrace::sandbox::meta
