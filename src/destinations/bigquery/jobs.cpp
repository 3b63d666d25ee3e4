#include "destinations/bigquery/jobs.h"

#include "base/hashing.h"

namespace millrace::bigquery {
namespace {

constexpr int kMostTries = 5;
// Waits between tries start at about two seconds.
constexpr int kRoundsBeforeFirstRetry = 4;
constexpr const char* kForestalling = "SELECT 'This job only keeps an abandoned one from starting.' AS purpose";

Json error_in(const Job& job) {
  return job.resource.value(Json::json_pointer("/status/errorResult"), Json());
}

bool was_forestalled(const Job& job) {
  return text_at(job.resource, "/configuration/query/query") == kForestalling;
}

}  // namespace

bool Job::succeeded() const {
  return error_in(*this).is_null() && !was_forestalled(*this);
}

std::string Jobs::new_id() {
  return "millrace_" + random_uuid();
}

Json Jobs::resource_of(const std::string& id, Json configuration) const {
  configuration["labels"]["tool"] = "millrace";
  return {{"jobReference", {{"projectId", api_.site().project}, {"jobId", id}, {"location", dataset_.location()}}},
          {"configuration", std::move(configuration)}};
}

Json Jobs::configuration_of(const std::string& sql) const {
  Json query{{"query", sql}, {"useLegacySql", false}};
  if (dataset_.exists()) query["defaultDataset"] = dataset_.reference();
  return {{"query", std::move(query)}};
}

PrepareJob Jobs::query(const std::string& sql) {
  return [this, sql](const std::string& id) {
    return [this, job = resource_of(id, configuration_of(sql))] {
      Reply reply = api_.post("jobs", job, {kExists});
      return reply.status() == kExists ? std::nullopt : std::optional<Json>(std::in_place, std::move(reply.body));
    };
  };
}

Job Jobs::wait_for(const std::string& id, std::optional<Json> known) {
  for (int round = 0; !known || text_at(*known, "/status/state") != "DONE"; ++round) {
    api_.pause(round);
    known.emplace(api_.get("jobs/" + id, {{"location", dataset_.location()}}).body);
  }
  return {std::move(*known)};
}

Job Jobs::send_and_wait(const std::string& id, const SendJob& send) {
  Job job = wait_for(id, send());
  bytes_billed_ += count_at(job.resource, "/statistics/query/totalBytesBilled");
  return job;
}

Job Jobs::run(const PrepareJob& prepare) {
  for (int tries = 1;; ++tries) {
    const std::string id = new_id();
    Job job = send_and_wait(id, prepare(id));
    if (job.succeeded()) return job;
    pause_or_give_up(job, tries);
  }
}

void Jobs::pause_or_give_up(const Job& failed, int tries) {
  const Json reason = error_in(failed);
  const Error error =
      was_forestalled(failed)
          ? Error(ErrorKind::transient, "other writers of the table kept taking this one's turn", "sync again")
          : api_.error_of(reason);
  const bool passes =
      error.kind() == ErrorKind::transient || (error.kind() == ErrorKind::throttled && !is_daily_quota(reason));
  if (!passes || tries == kMostTries) throw Error(error);
  api_.pause(kRoundsBeforeFirstRetry + tries);
}

std::optional<Job> Jobs::find(const std::string& id) {
  Reply reply = api_.get("jobs/" + id, {{"location", dataset_.location()}}, {kNotFound});
  if (reply.status() == kNotFound) return std::nullopt;
  return wait_for(id, std::optional<Json>(std::in_place, std::move(reply.body)));
}

Job Jobs::find_or_forestall(const std::string& id) {
  if (auto job = find(id)) return std::move(*job);
  return wait_for(id, query(kForestalling)(id)());
}

std::string Jobs::statement_type(const std::string& sql) {
  Json configuration = configuration_of(sql);
  configuration["dryRun"] = true;
  const Job trial{api_.post("jobs", resource_of(new_id(), std::move(configuration))).body};
  if (const Json error = error_in(trial); !error.is_null()) throw api_.error_of(error);
  return text_at(trial.resource, "/statistics/query/statementType");
}

}  // namespace millrace::bigquery
