#pragma once

#include <chrono>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>

// Faults that any sandbox can show, and the way to aim one.
namespace millrace::sandbox {

// Exactly this, in place of the answer.
struct RawReply {
  int status = 200;
  std::map<std::string, std::string> headers;  // Content-Type is JSON unless given.
  std::string body;
};

// A proxy's error page.
struct HtmlPage {
  int status = 200;
};

// Half of the real answer. Content-Length promises all of it and the connection closes; or, with `honest_length`,
// the HTTP is sound and only the JSON is cut.
struct CutBody {
  bool honest_length = false;
};

// The request is read, and the connection closes with no reply.
struct DropConnection {};

// Delays the reply in real time, whatever the clock.
struct Latency {
  std::chrono::milliseconds delay{};
};

inline constexpr int kUntilCleared = std::numeric_limits<int>::max();

using FaultId = int;

// Which requests a fault applies to. By default, all of them.
template <typename Request>
struct BasicMatch {
  std::string account;
  std::optional<decltype(Request::endpoint)> endpoint;
  std::function<bool(const Request&)> when;  // Runs under a lock: it must not call the sandbox.
  int skip = 0;                              // Spares this many matching requests first.
  int times = kUntilCleared;
};

}  // namespace millrace::sandbox
