#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "app/authorisation.h"

namespace millrace::cli {

// Waits on 127.0.0.1 for a browser that a platform sends back.
class RedirectListener {
 public:
  // Gives the text of the page, or nothing for a stray request. It runs on other threads.
  using Handler = std::function<std::optional<std::string>(const app::Callback&)>;

  // Port 0 takes a free one. Throws Error(conflict) if the port is taken.
  explicit RedirectListener(int port);
  RedirectListener(const RedirectListener&) = delete;
  RedirectListener& operator=(const RedirectListener&) = delete;
  // Lets a handler that is running finish.
  ~RedirectListener();

  [[nodiscard]] int port() const { return port_; }
  void start(const Handler& handler);

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
  int port_;
};

}  // namespace millrace::cli
