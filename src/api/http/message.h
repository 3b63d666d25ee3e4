#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace millrace::api {

// A name may come more than once.
using Fields = std::multimap<std::string, std::string, std::less<>>;

// Empty if there is none.
inline std::string_view first_of(const Fields& fields, std::string_view name) {
  const auto [first, end] = fields.equal_range(name);
  return first == end ? std::string_view() : first->second;
}

struct Request {
  std::string method;
  std::vector<std::string> path;  // Its segments, decoded.
  Fields query;
  Fields headers;  // Names are in lower case.
  std::string body;
  std::string client;  // Its IP address.
  int fault = 0;       // If it could not be read whole, the status that says why.

  [[nodiscard]] std::string_view header(std::string_view name) const { return first_of(headers, name); }
};

// Sends more of a reply. False if the client has gone.
using Send = std::function<bool(std::string_view)>;

struct Reply {
  int status = 200;
  std::string type;
  std::string body;
  Fields headers;
  // In place of a body: called once, on the request's thread, and the reply ends when it returns.
  std::function<void(const Send&)> stream;
};

}  // namespace millrace::api
