#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace millrace::http {

enum class Method : std::uint8_t { get, post, put, patch, remove };

// Names and values, in order and not yet escaped.
using Pairs = std::vector<std::pair<std::string, std::string>>;

struct Request {
  Method method = Method::get;
  std::string url;   // With no query, if there are parameters.
  Pairs parameters;  // The form of a POST without a `body`; otherwise the query.
  Pairs headers;
  std::optional<std::string_view> body;  // Borrowed. Its type goes in `headers`.
};

struct Response {
  int status = 0;
  std::map<std::string, std::string, std::less<>> headers;  // Names are in lower case.
  std::string body;

  // Empty if there is none.
  [[nodiscard]] std::string_view header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
  }
};

// Sends one request, once. Thread-safe.
class Transport {
 public:
  virtual ~Transport() = default;

  // Overwrites `response` with a whole reply of any status, reusing its memory. Throws Error: transient if no whole
  // reply came, too_large if it passes the size or time limit, definition if the server cannot be trusted, or
  // cancelled.
  virtual void send(const Request& request, Response& response, const std::stop_token& stop) = 0;
};

}  // namespace millrace::http
