#include <algorithm>
#include <array>

#include "base/text.h"
#include "sandbox/bigquery/api/call.h"
#include "sandbox/bigquery/api/job_requests.h"
#include "sandbox/bigquery/api/uploads.h"

namespace millrace::sandbox::bigquery {
namespace {

struct Route {
  const char* method;
  const char* path;
  Endpoint endpoint;
};

constexpr auto kRoutes = std::to_array<Route>({
    {"POST", "/bigquery/v2/projects/{project}/datasets", Endpoint::insert_dataset},
    {"GET", "/bigquery/v2/projects/{project}/datasets/{dataset}", Endpoint::get_dataset},
    {"PATCH", "/bigquery/v2/projects/{project}/datasets/{dataset}", Endpoint::patch_dataset},
    {"GET", "/bigquery/v2/projects/{project}/datasets/{dataset}/tables", Endpoint::list_tables},
    {"POST", "/bigquery/v2/projects/{project}/datasets/{dataset}/tables", Endpoint::insert_table},
    {"GET", "/bigquery/v2/projects/{project}/datasets/{dataset}/tables/{table}", Endpoint::get_table},
    {"PATCH", "/bigquery/v2/projects/{project}/datasets/{dataset}/tables/{table}", Endpoint::patch_table},
    {"DELETE", "/bigquery/v2/projects/{project}/datasets/{dataset}/tables/{table}", Endpoint::delete_table},
    {"POST", "/bigquery/v2/projects/{project}/jobs", Endpoint::insert_job},
    {"GET", "/bigquery/v2/projects/{project}/jobs/{job}", Endpoint::get_job},
    {"POST", "/bigquery/v2/projects/{project}/jobs/{job}/cancel", Endpoint::cancel_job},
    {"GET", "/bigquery/v2/projects/{project}/queries/{job}", Endpoint::query_results},
    {"POST", "/upload/bigquery/v2/projects/{project}/jobs", Endpoint::start_upload},
    {"PUT", "/upload/bigquery/v2/projects/{project}/jobs", Endpoint::upload_chunk},
});

void match_route(Request& request) {
  const auto segments = split(request.path, '/');
  for (const Route& route : kRoutes) {
    TextMap named;
    const auto fits = [&](const std::string& pattern, const std::string& segment) {
      return pattern.starts_with('{') ? !(named[pattern] = segment).empty() : pattern == segment;
    };
    if (request.method != route.method || !std::ranges::equal(split(route.path, '/'), segments, fits)) continue;
    request.endpoint = route.endpoint;
    request.account = named["{project}"];
    request.dataset = named["{dataset}"];
    request.table = named["{table}"];
    request.job_id = named["{job}"];
  }
}

void label_new_upload(Request& request) {
  const auto type = entry_of(request.params, "uploadType");
  if (type == "resumable") return label_from_body(request, request.body);
  request.endpoint = type == "multipart" ? Endpoint::multipart_upload : Endpoint::unknown;
  try {
    label_from_body(request, read_multipart(request).job);
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): answering the request reports it
  }
}

void label_chunk(Request& request, const State& state) {
  if (entry_of(request.headers, "content-range").starts_with("bytes */")) request.endpoint = Endpoint::upload_status;
  const auto upload = state.uploads.find(entry_of(request.params, "upload_id"));
  if (upload != state.uploads.end()) label_from_body(request, upload->second.start.body);
}

}  // namespace

Request classify(HttpRequest http, const State& state) {
  Request request{std::move(http)};
  match_route(request);
  if (const auto job = state.jobs.find(request.job_id); job != state.jobs.end()) {
    request.table = job->second->record.table;
    request.sql = job->second->record.sql;
  } else if (request.endpoint == Endpoint::start_upload) {
    label_new_upload(request);
  } else if (request.endpoint == Endpoint::upload_chunk) {
    label_chunk(request, state);
  } else if (request.method == "POST") {
    label_from_body(request, request.body);
  }
  return request;
}

}  // namespace millrace::sandbox::bigquery
