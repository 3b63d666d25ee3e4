#include "destinations/bigquery/refusals.h"

#include <algorithm>
#include <array>

#include "base/format.h"

namespace millrace::bigquery {
namespace {

using http::Refusal;

constexpr std::array kOutageReasons{"backendError", "internalError", "badGateway", "jobBackendError",
                                    "jobInternalError"};
constexpr std::array kRateReasons{"rateLimitExceeded", "jobRateLimitExceeded"};
// These come as `invalidQuery` or `resourcesExceeded`.
constexpr std::array kCollisionWords{"Could not serialize access", "due to concurrent update",
                                     "Too many DML statements"};

std::string role_to_grant(const std::string& said, const Site& site) {
  if (said.contains("bigquery.jobs.create")) {
    return formatted("grant {} `roles/bigquery.jobUser` on project `{}`", site.principal, site.project);
  }
  if (said.contains("bigquery.jobs.get")) {
    return formatted("other credentials started that job: grant {} `roles/bigquery.resourceViewer` on project `{}`",
                     site.principal, site.project);
  }
  if (said.contains("bigquery.datasets.create")) {
    return formatted("create dataset `{}` yourself, or grant {} `roles/bigquery.user` on project `{}`", site.dataset,
                     site.principal, site.project);
  }
  if (said.contains("serviceusage.services.use")) {
    return formatted(
        "run `gcloud auth application-default set-quota-project {}`, and grant {} "
        "`roles/serviceusage.serviceUsageConsumer` on that project",
        site.project, site.principal);
  }
  if (said.contains("policy tag")) {
    return formatted("grant {} `roles/datacatalog.categoryFineGrainedReader` on that policy tag", site.principal);
  }
  if (said.contains("row access") || said.contains("row level")) {
    return formatted("give {} a row access policy with `FILTER USING (TRUE)` on the table", site.principal);
  }
  return formatted("grant {} `roles/bigquery.dataEditor` on dataset `{}`", site.principal, site.dataset);
}

Refusal classify(const std::string& reason, const std::string& said, const Site& site) {
  const auto mentions = [&](const char* words) { return said.contains(words); };
  if (std::ranges::contains(kOutageReasons, reason) || std::ranges::any_of(kCollisionWords, mentions)) {
    return {ErrorKind::transient, "BigQuery failed", "sync again later"};
  }
  if (std::ranges::contains(kRateReasons, reason)) {
    return {ErrorKind::throttled, "BigQuery's rate limit was reached", "sync again later"};
  }
  if (mentions("Too many partitions")) {
    return {ErrorKind::storage, "BigQuery changes at most 4,000 days of a table at once",
            "load the history in ranges of ten years, with `millrace resync --from DAY --to DAY`"};
  }
  if (reason == "quotaExceeded" || reason == "blocked") {
    return {ErrorKind::throttled, "a BigQuery quota is spent",
            "sync again in a few hours, or raise that quota in the Google Cloud console; what was fetched is kept"};
  }
  if (reason == "billingNotEnabled") {
    return {ErrorKind::permission,
            formatted("project `{}` has no billing account, so BigQuery allows no DML and rows cannot be replaced",
                      site.project),
            "link a billing account to the project"};
  }
  if (reason == "accessNotConfigured") {
    return {ErrorKind::permission, "the BigQuery API is turned off",
            formatted("run `gcloud services enable bigquery.googleapis.com --project {}`", site.project)};
  }
  if (reason == "accessDenied" || reason == "forbidden") {
    return {ErrorKind::permission, "BigQuery denied access", role_to_grant(said, site)};
  }
  if (reason == "insufficientPermissions") {
    return {ErrorKind::permission, "the credentials lack the BigQuery scope",
            "give this machine the `bigquery` or `cloud-platform` scope, or set `key_file`"};
  }
  if (mentions("dataset location")) {
    return {ErrorKind::definition, "BigQuery refused", "set `location` to US, EU or a region such as europe-west1"};
  }
  if (reason == "notFound") {
    return {ErrorKind::storage, "BigQuery cannot find something",
            "check the names, and the destination's `project`, `dataset` and `location`"};
  }
  return {ErrorKind::storage, "BigQuery refused"};
}

}  // namespace

Refusal refusal_of(const Json& error, const Site& site) {
  const std::string said = error.value("message", "");
  Refusal refusal = classify(error.value("reason", ""), said, site);
  refusal.said = said;
  return refusal;
}

bool is_daily_quota(const Json& error) {
  const std::string reason = error.value("reason", "");
  return reason == "quotaExceeded" || reason == "blocked";
}

}  // namespace millrace::bigquery
