#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/dates.h"

namespace millrace::sandbox::meta {

enum class Endpoint : std::uint8_t {
  me,           // /me and /me/permissions
  accounts,     // /me/adaccounts
  account,      // /act_ID
  entities,     // /act_ID/campaigns, /adsets, /ads, /adcreatives
  insights,     // GET /act_ID/insights
  start_job,    // POST /act_ID/insights
  poll_job,     // /JOB
  job_results,  // /JOB/insights
  dialog,       // /dialog/oauth, which Meta serves from www.facebook.com
  token,        // /oauth/access_token
  debug_token,  // /debug_token
  unknown,
};

// An entry of the request log. Calls about a job carry the account, level and days of the job.
struct Request {
  std::string method;
  std::string path;                            // As sent, without the query.
  std::map<std::string, std::string> params;   // Decoded, from the query and a form body.
  std::map<std::string, std::string> headers;  // Names are in lower case.
  Endpoint endpoint = Endpoint::unknown;
  std::string account;           // Without `act_`; empty if the call is about none.
  std::string level;             // Of an insights call; for entities the edge, such as "campaigns".
  std::optional<DayRange> days;  // `since` and `until`; the bounds of all of them for `time_ranges`.
  std::string cursor;            // `after`; empty on a first page.
  Instant time;                  // By the sandbox's clock.
  int status = 0;                // 0 until it is answered, and if the connection was dropped.

  // Whether it asks for a page of insights rows.
  [[nodiscard]] bool is_data_call() const {
    return endpoint == Endpoint::insights || endpoint == Endpoint::job_results;
  }
  // Whether it states an insights query or reads its rows, which Meta meters apart from other calls.
  [[nodiscard]] bool is_insights_call() const { return is_data_call() || endpoint == Endpoint::start_job; }
  [[nodiscard]] bool is_login_call() const {
    return endpoint == Endpoint::dialog || endpoint == Endpoint::token || endpoint == Endpoint::debug_token;
  }
  // Empty if it was not sent.
  [[nodiscard]] std::string param(const std::string& name) const {
    return params.contains(name) ? params.at(name) : "";
  }
  [[nodiscard]] std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

}  // namespace millrace::sandbox::meta
