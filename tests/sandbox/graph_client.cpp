#include "graph_client.h"

#include <httplib.h>

#include <cmath>
#include <stdexcept>

#include "base/format.h"
#include "base/text.h"

namespace millrace::sandbox {
namespace {

std::string versioned(const std::string& path) {
  return path.starts_with('/') ? path : "/v27.0/" + path;
}

Answer to_answer(const httplib::Result& result) {
  if (!result) return {};
  return {.status = result->status, .headers = {result->headers.begin(), result->headers.end()}, .text = result->body};
}

std::int64_t hundredths_in(const json& object, const std::string& key) {
  return std::llround(parse_number<double>(object.value(key, "0")).value() * 100);
}

}  // namespace

std::string Answer::error() const {
  const auto error = body().value("error", json());
  if (error.is_null()) return "none";
  return error.at("code").dump() + (error.contains("error_subcode") ? "/" + error.at("error_subcode").dump() : "");
}

struct GraphClient::Connection : httplib::Client {
  using Client::Client;
};

GraphClient::GraphClient(const std::string& url, const std::string& bearer)
    : connection_(std::make_unique<Connection>(url)) {
  connection_->set_keep_alive(true);
  connection_->set_tcp_nodelay(true);
  if (!bearer.empty()) connection_->set_bearer_token_auth(bearer);
}

GraphClient::~GraphClient() = default;

Answer GraphClient::get(const std::string& path, const TextMap& params) {
  return to_answer(
      connection_->Get(versioned(path), httplib::Params(params.begin(), params.end()), httplib::Headers()));
}

Answer GraphClient::post(const std::string& path, const TextMap& form) {
  return to_answer(connection_->Post(versioned(path), httplib::Params(form.begin(), form.end())));
}

Answer GraphClient::send(const std::string& method, const std::string& path, const TextMap& headers,
                         const std::string& body) {
  httplib::Request request;
  request.method = method;
  request.path = versioned(path);
  request.headers.insert(headers.begin(), headers.end());
  request.body = body;
  return to_answer(connection_->send(request));
}

std::vector<json> GraphClient::rows(const std::string& path, TextMap params) {
  std::vector<json> all;
  while (true) {
    const auto answer = get(path, params);
    if (answer.status != 200) throw std::runtime_error(formatted("HTTP {}: {}", answer.status, answer.text));
    const auto body = answer.body();
    all.insert(all.end(), body.at("data").begin(), body.at("data").end());
    if (!body.contains("/paging/next"_json_pointer)) return all;
    params["after"] = body.at("/paging/cursors/after"_json_pointer);
  }
}

std::string time_range(std::string_view since, std::string_view until) {
  return json{{"since", since}, {"until", until}}.dump();
}

std::string filtering(const std::string& field, const std::string& op, const json& value) {
  return json::array({{{"field", field}, {"operator", op}, {"value", value}}}).dump();
}

std::int64_t hundredths(const json& row, const std::string& field, const std::string& action_type,
                        const std::string& key) {
  if (action_type.empty()) return hundredths_in(row, field);
  std::int64_t sum = 0;
  for (const auto& entry : row.value(field, json::array())) {
    if (entry.at("action_type") == action_type) sum += hundredths_in(entry, key);
  }
  return sum;
}

}  // namespace millrace::sandbox
