#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "sandbox/kit/http_message.h"

namespace millrace::sandbox {

// An HTTP server on 127.0.0.1 with a thread per connection, which it keeps alive for as long as the client likes.
// Two paths are its own, and are not counted: `GET /_sandbox/calls` gives {"calls","peak_in_flight"}, and
// `POST /_sandbox/reset` zeroes them.
class LoopbackServer {
 public:
  using Handler = std::function<HttpReply(HttpRequest)>;

  // Port 0 takes a free one. Throws Error(conflict) if the port is taken.
  LoopbackServer(int port, Handler handler);
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  // Cuts connections and delays short; waits only for running handlers.
  ~LoopbackServer();

  [[nodiscard]] std::string url() const;
  [[nodiscard]] int port() const;

  // Frees the port and cuts every connection, for good. A handler may call it.
  void hang_up();

  [[nodiscard]] std::int64_t calls() const;
  // A request is in flight from its arrival until its reply starts to be sent.
  [[nodiscard]] int peak_in_flight() const;
  void reset_counts();

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

// "a=1&b=x%2Cy"
std::string to_query_string(const TextMap& params);

}  // namespace millrace::sandbox
