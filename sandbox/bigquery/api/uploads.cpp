#include "sandbox/bigquery/api/uploads.h"

#include <re2/re2.h>

#include "base/base64.h"
#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/api/job_replies.h"
#include "sandbox/bigquery/api/job_requests.h"

namespace millrace::sandbox::bigquery {
namespace {

constexpr std::int64_t kChunkMultiple = 262'144;
constexpr Days kIdleLife{1};

// Returns where the bytes of the request belong, and notes the size of the whole if it is stated.
std::int64_t read_range(const Request& request, Upload& upload) {
  const std::int64_t length = std::ssize(request.body);
  std::string first = "0";
  std::string last = std::to_string(length - 1);
  std::string total = std::to_string(length);
  if (request.headers.contains("content-range") &&
      !RE2::FullMatch(request.headers.at("content-range"), R"(bytes (?:\*|(\d{1,15})-(\d{1,15}))/(\*|\d{1,15}))",
                      &first, &last, &total)) {
    throw invalid("Failed to parse Content-Range header.");
  }
  const auto start = parse_number<std::int64_t>(first).value_or(upload.stored);
  if (parse_number<std::int64_t>(last).value_or(start - 1) - start + 1 != length) {
    throw invalid("The length of the body does not match Content-Range.");
  }
  if (const auto size = parse_number<std::int64_t>(total)) {
    if (upload.size.value_or(*size) != *size)
      throw invalid("The size of the upload differs from the one stated before.");
    upload.size = size;
  }
  if (start > upload.stored) {
    throw invalid(
        formatted("According to the Content-Range header, the upload offset is {} byte(s), which exceeds "
                  "already uploaded size of {} byte(s).",
                  start, upload.stored));
  }
  if (upload.size && start + length > *upload.size) throw invalid("The chunk ends past the size of the upload.");
  if (start + length != upload.size && length % kChunkMultiple != 0) {
    throw invalid("The number of bytes uploaded must be a multiple of 262144, except for the final request.");
  }
  return start;
}

// Bytes that were stored before are ignored.
void store_chunk(const Call& call, Upload& upload) {
  const auto start = read_range(call.request, upload);
  std::string_view bytes = call.request.body;
  if (bytes.empty()) return;
  if (const auto cut = call.faults.take<ShortChunk>(call.request)) {
    bytes = bytes.substr(0, std::min<std::size_t>(cut->kept, bytes.size() - 1));
  }
  bytes.remove_prefix(std::min<std::size_t>(upload.stored - start, bytes.size()));
  upload.chunks.push_back(make_body(std::string(bytes)));
  upload.stored += std::ssize(bytes);
}

}  // namespace

Multipart read_multipart(const Request& request) {
  std::string boundary;
  if (!RE2::FullMatch(entry_of(request.headers, "content-type"), R"re(multipart/related; ?boundary="?([^"]+)"?)re",
                      &boundary)) {
    throw invalid("A multipart upload must be multipart/related, with a boundary.");
  }
  const auto delimiter = RE2::QuoteMeta("--" + boundary);
  const auto part = R"(\r\n(?i:content-type):[^\r]+\r\n\r\n(.*?)\r\n)" + delimiter;
  Multipart parts;
  if (!RE2::FullMatch(request.body, RE2("(?s)" + delimiter + part + part + R"(--\s*)", RE2::Latin1), &parts.job,
                      &parts.file)) {
    throw invalid("A multipart upload must have two parts, each with its Content-Type.");
  }
  return parts;
}

HttpReply start_upload(const Call& call, const std::string& origin) {
  const Request& request = call.request;
  read_job(call.project, request.body, make_body({}));
  const auto id = random_token();
  call.project.state.uploads[id] = {
      .start = request,
      .size = parse_number<std::int64_t>(entry_of(request.headers, "x-upload-content-length")),
      .last_used = request.time};
  return {.headers = {{"Location", formatted("{}{}?uploadType=resumable&upload_id={}", origin, request.path, id)}}};
}

HttpReply continue_upload(const Call& call) {
  const auto found = call.project.state.uploads.find(entry_of(call.request.params, "upload_id"));
  if (found == call.project.state.uploads.end()) throw not_found("Upload session");
  Upload& upload = found->second;
  if (call.request.time - upload.last_used > kIdleLife) upload.dead_status = 404;
  if (const auto dead = call.faults.take<DeadSession>(call.request)) upload.dead_status = dead->status;
  if (upload.dead_status != 0) throw Refusal(upload.dead_status, "notFound", "The upload session has ended.");
  upload.last_used = call.request.time;
  if (!upload.job_id.empty())
    return {.body = make_body(job_resource(call.project, *call.project.state.jobs.at(upload.job_id)))};

  store_chunk(call, upload);
  if (upload.stored != upload.size) {
    return {.status = 308,
            .headers = upload.stored == 0 ? TextMap{} : TextMap{{"Range", formatted("bytes=0-{}", upload.stored - 1)}}};
  }
  std::string file;
  for (const Body& chunk : upload.chunks) file += *chunk;
  const Job& job = call.create_job(upload.start.body, make_body(std::move(file)));
  upload.job_id = job.record.id;
  upload.chunks.clear();
  return {.body = make_body(new_job_resource(call.project, job))};
}

}  // namespace millrace::sandbox::bigquery
