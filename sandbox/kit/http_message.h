#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>

namespace millrace::sandbox {

using TextMap = std::map<std::string, std::string>;

// Empty if it is not there.
inline std::string entry_of(const TextMap& map, const std::string& name) {
  return map.contains(name) ? map.at(name) : "";
}

struct HttpRequest {
  std::string method;
  std::string path;
  TextMap params;   // Decoded, from the query and a form body.
  TextMap headers;  // Names are in lower case.
  std::string body;
};

enum class Transmission : std::uint8_t { whole, half, none };

// Shared, so that a cached reply is sent without a copy.
using Body = std::shared_ptr<const std::string>;

inline Body make_body(std::string text) {
  return std::make_shared<const std::string>(std::move(text));
}

struct HttpReply {
  int status = 200;
  TextMap headers;  // Content-Type is JSON unless given.
  Body body = make_body({});
  Transmission transmission = Transmission::whole;
  std::chrono::milliseconds delay{};
};

}  // namespace millrace::sandbox
