#pragma once

#include <functional>
#include <memory>
#include <string>

#include "api/http/message.h"

namespace millrace::api {

// Speaks HTTP/1.1 on one address, within the limits on sizes, time and threads.
class Listener {
 public:
  // Called from many threads, for unreadable requests too. It must not throw.
  using Handler = std::function<Reply(const Request&)>;

  // Takes the port, or a free one for 0. Throws Error if it cannot.
  Listener(const std::string& host, int port);
  // Waits for the handlers that are running.
  ~Listener();

  [[nodiscard]] int port() const;
  // Call it once. Until then, connections wait.
  void start(Handler handler);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace millrace::api
