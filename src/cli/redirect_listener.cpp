#include "cli/redirect_listener.h"

#include <httplib.h>

#include <thread>

#include "base/format.h"

namespace millrace::cli {
namespace {

constexpr const char* kHost = "127.0.0.1";
constexpr const char* kPlainText = "text/plain; charset=utf-8";

}  // namespace

struct RedirectListener::Parts {
  httplib::Server server;
  std::jthread thread;
};

RedirectListener::RedirectListener(int port) : parts_(std::make_unique<Parts>()), port_(port) {
  httplib::Server& server = parts_->server;
  // The default would share the port with another program that listens there.
  server.set_socket_options([](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
  // Browsers open connections that they never use, and these must not hold up the end.
  server.set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_read_timeout(1).set_payload_max_length(1);
  server.set_default_headers({{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
  if (port == 0) port_ = server.bind_to_any_port(kHost);
  if (port == 0 ? port_ < 0 : !server.bind_to_port(kHost, port)) {
    throw Error(ErrorKind::conflict, formatted("cannot listen on port {} of {}", port, kHost),
                "end the program that uses it, choose another with `--port`, or use `--paste`");
  }
}

RedirectListener::~RedirectListener() {
  parts_->server.stop();
}

void RedirectListener::start(const Handler& handler) {
  httplib::Server& server = parts_->server;
  server.Get(std::string(app::kCallbackPath), [handler](const httplib::Request& request, httplib::Response& response) {
    const auto page = handler({request.get_param_value("state"), request.get_param_value("code"),
                               request.get_param_value("error"), request.get_param_value("error_description")});
    response.status = page ? httplib::OK_200 : httplib::BadRequest_400;
    response.set_content(page.value_or("This is not the sign-in that Millrace is waiting for.") + '\n', kPlainText);
  });
  parts_->thread = std::jthread([&server] { server.listen_after_bind(); });
  server.wait_until_ready();
}

}  // namespace millrace::cli
