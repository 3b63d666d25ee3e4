#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "destinations/bigquery/refusals.h"
#include "http/client.h"

namespace millrace::bigquery {

inline constexpr int kForbidden = 403;
inline constexpr int kNotFound = 404;
inline constexpr int kExists = 409;
inline constexpr int kStale = 412;

struct Reply {
  http::Response response;
  Json body;  // An object, unless the reply needs none.

  [[nodiscard]] int status() const { return response.status; }
};

using Statuses = std::vector<int>;

// BigQuery's REST API for one project. Every request is retried, so each must be safe to repeat. A reply that is
// neither a success nor one of the `expected` statuses is thrown as Error.
class Api {
 public:
  Api(http::Client& client, Clock& clock, std::string base_url, Site site, std::stop_token stop);

  // Paths start below the project.
  Reply get(const std::string& path, const http::Pairs& parameters = {}, const Statuses& expected = {});
  Reply post(const std::string& path, const Json& body, const Statuses& expected = {});
  Reply patch(const std::string& path, const Json& body, const std::string& etag, const Statuses& expected = {});
  void remove(const std::string& path);
  Reply send(const http::Request& request, const Statuses& expected, const std::optional<http::Request>& on_retry = {});

  [[nodiscard]] Error error_of(const Json& error) const { return client_.to_error(refusal_of(error, site_)); }
  // Longer for each round, up to a few seconds. The first takes no time.
  void pause(int round);

  [[nodiscard]] const std::string& base_url() const { return base_url_; }
  [[nodiscard]] const Site& site() const { return site_; }
  [[nodiscard]] Instant now() const { return clock_.now(); }
  [[nodiscard]] const std::stop_token& stop() const { return stop_; }

 private:
  [[nodiscard]] std::string url_of(const std::string& path) const;

  http::Client& client_;
  Clock& clock_;
  std::string base_url_;
  Site site_;
  std::stop_token stop_;
};

// The text at a JSON pointer, or empty.
std::string text_at(const Json& json, const char* pointer);
// BigQuery writes 64-bit numbers as text, and leaves out zeros.
std::int64_t count_at(const Json& json, const char* pointer);

}  // namespace millrace::bigquery
