#include "sandbox/bigquery/api/call.h"

#include <nlohmann/json.hpp>

#include "base/format.h"
#include "sandbox/bigquery/api/catalogue_calls.h"
#include "sandbox/bigquery/api/job_replies.h"
#include "sandbox/bigquery/api/job_requests.h"
#include "sandbox/bigquery/api/uploads.h"
#include "sandbox/bigquery/jobs/job_queue.h"

namespace millrace::sandbox::bigquery {
namespace {

std::string dry_run(Project& project, const std::string& body) {
  Job job = read_job(project, body, nullptr);
  {
    const std::shared_ptr<void> undo(nullptr, [&project, before = project.state](void*) { project.state = before; });
    job.work(project, job);
  }
  job.record.id.clear();
  job.record.state = "DONE";
  job.record.bytes_billed = job.record.rows_inserted = job.record.rows_deleted = job.record.rows_updated = 0;
  job.created = job.ended = project.now_millis();
  return job_resource(project, job);
}

std::string answer_about_job(const Call& call) {
  const auto& [project, faults, request] = call;
  const auto location = entry_of(request.params, "location");
  const Job& job = find_job(project, request.job_id, location);
  if (request.endpoint == Endpoint::get_job) return job_resource(project, poll(project, job));
  if (request.endpoint == Endpoint::query_results) return query_results(project, poll(project, job), request.params);
  return formatted(R"({{"kind":"bigquery#jobCancelResponse","job":{}}})", job_resource(project, cancel(project, job)));
}

std::string answer_in_json(const Call& call) {
  const auto& [project, faults, request] = call;
  const TableName name{request.account, request.dataset, request.table};
  const auto etag = entry_of(request.headers, "if-match");
  switch (request.endpoint) {
    case Endpoint::get_dataset: return get_dataset(project, name);
    case Endpoint::insert_dataset: return insert_dataset(project, request.body);
    case Endpoint::patch_dataset: return patch_dataset(project, name, request.body, etag);
    case Endpoint::list_tables: return list_tables(project, name);
    case Endpoint::get_table: return get_table(project, name);
    case Endpoint::insert_table: return insert_table(project, {name.project, name.dataset}, request.body);
    case Endpoint::patch_table: return patch_table(project, name, request.body, etag);
    case Endpoint::insert_job:
      if (request.dry_run) return dry_run(project, request.body);
      return new_job_resource(project, call.create_job(request.body, nullptr));
    case Endpoint::multipart_upload: {
      auto parts = read_multipart(request);
      return new_job_resource(project, call.create_job(parts.job, make_body(std::move(parts.file))));
    }
    default: return answer_about_job(call);
  }
}

bool needs_json(const Request& request) {
  return request.method == "PATCH" || (request.method == "POST" && request.endpoint != Endpoint::cancel_job &&
                                       request.endpoint != Endpoint::multipart_upload);
}

}  // namespace

HttpReply Call::answer(const std::string& origin) const try {
  if (request.endpoint == Endpoint::unknown) throw not_modelled(formatted("{} {}", request.method, request.path));
  if (request.account != project.options.project) throw not_found("Project " + request.account);
  if (needs_json(request) && !entry_of(request.headers, "content-type").starts_with("application/json")) {
    throw Refusal(400, "parseError", "This API takes only application/json.");
  }
  switch (request.endpoint) {
    case Endpoint::start_upload: return start_upload(*this, origin);
    case Endpoint::upload_chunk:
    case Endpoint::upload_status: return continue_upload(*this);
    case Endpoint::delete_table:
      project.drop({request.account, request.dataset, request.table});
      return {.status = 204};
    default: return {.body = make_body(answer_in_json(*this))};
  }
} catch (const nlohmann::json::exception& error) {
  throw invalid(formatted("Invalid JSON payload received. {}", error.what()));
}

const Job& Call::create_job(const std::string& body, const Body& upload) const {
  Job job = read_job(project, body, upload);
  return submit(project, std::move(job), {faults.take<FailJob>(request), faults.take<HoldJob>(request)});
}

}  // namespace millrace::sandbox::bigquery
