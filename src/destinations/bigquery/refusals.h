#pragma once

#include <string>

#include "http/verdict.h"
#include "model/json.h"

// What BigQuery's errors mean. They are told apart by `reason`, as the same status covers quotas and permissions.
namespace millrace::bigquery {

// Who works where, for naming in a fix.
struct Site {
  std::string project;
  std::string dataset;
  std::string principal;
};

// From an entry of a reply's `error.errors`, or a job's `errorResult`. `transient` and `throttled` pass within minutes,
// unless `is_daily_quota`.
http::Refusal refusal_of(const Json& error, const Site& site);

bool is_daily_quota(const Json& error);

}  // namespace millrace::bigquery
