#include "destinations/bigquery/api.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "http/encoding.h"

namespace millrace::bigquery {
namespace {

using http::Method;

constexpr int kUnauthorised = 401;
constexpr std::chrono::milliseconds kFirstPause(100);
constexpr int kMostDoublings = 5;

const http::Pairs kJsonHeaders{{"Content-Type", "application/json"}};

// Null if the reply does not explain itself, as when a proxy wrote it.
Json first_error(const Json& body) {
  const Json::json_pointer first("/error/errors/0");
  return body.is_object() && body.contains(first) && body.at(first).is_object() ? body.at(first) : Json();
}

bool needs_body(const http::Request& request, const http::Response& response) {
  const bool began_upload = request.method == Method::post && !response.header("location").empty();
  return request.method != Method::remove && !began_upload;
}

}  // namespace

Api::Api(http::Client& client, Clock& clock, std::string base_url, Site site, std::stop_token stop)
    : client_(client), clock_(clock), base_url_(std::move(base_url)), site_(std::move(site)), stop_(std::move(stop)) {}

std::string Api::url_of(const std::string& path) const {
  return formatted("{}/bigquery/v2/projects/{}/{}", base_url_, http::percent_encode(site_.project), path);
}

Reply Api::get(const std::string& path, const http::Pairs& parameters, const Statuses& expected) {
  return send({.url = url_of(path), .parameters = parameters}, expected);
}

Reply Api::post(const std::string& path, const Json& body, const Statuses& expected) {
  return send({Method::post, url_of(path), {}, kJsonHeaders, dump(body)}, expected);
}

Reply Api::patch(const std::string& path, const Json& body, const std::string& etag, const Statuses& expected) {
  http::Pairs headers = kJsonHeaders;
  headers.emplace_back("If-Match", etag);
  return send({Method::patch, url_of(path), {}, headers, dump(body)}, expected);
}

void Api::remove(const std::string& path) {
  send({Method::remove, url_of(path)}, {kNotFound});
}

Reply Api::send(const http::Request& request, const Statuses& expected, const std::optional<http::Request>& on_retry) {
  Reply reply;
  const auto judge = [&](http::Response& response) -> http::Verdict {
    reply.body = Json::parse(response.body, nullptr, false);
    const Json error = first_error(reply.body);
    // A 404 from a proxy does not mean that a table or a job is not there.
    const bool is_ours = response.status != kNotFound || error.is_object() || request.method == Method::put;
    if (is_ours && std::ranges::contains(expected, response.status)) return {};
    if (response.status / 100 == 2 &&
        !(needs_body(request, response) && (!reply.body.is_object() || error.is_object()))) {
      return {};
    }
    if (response.status == kUnauthorised) {
      return {http::Refusal{ErrorKind::auth, formatted("BigQuery does not accept the token of {}", site_.principal),
                            "check that the account is enabled, or set `key_file` to a new key"}};
    }
    if (!error.is_object()) return {http::refusal_by_status(response.status)};
    if (is_daily_quota(error)) throw error_of(error);
    return {refusal_of(error, site_)};
  };
  http::Call call{.request = request, .stop = stop_, .judge = judge};
  call.on_send = [&, first = true]() mutable {
    if (!std::exchange(first, false) && on_retry) call.request = *on_retry;
  };
  client_.send(call, reply.response);
  return reply;
}

void Api::pause(int round) {
  if (round > 0) clock_.sleep_for(kFirstPause * (1 << std::min(round - 1, kMostDoublings)), stop_);
}

std::string text_at(const Json& json, const char* pointer) {
  const Json::json_pointer place(pointer);
  return json.contains(place) && json.at(place).is_string() ? json.at(place).get<std::string>() : "";
}

std::int64_t count_at(const Json& json, const char* pointer) {
  return parse_number<std::int64_t>(text_at(json, pointer)).value_or(0);
}

}  // namespace millrace::bigquery
