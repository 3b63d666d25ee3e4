#include "api/http/listener.h"

#include <httplib.h>

#include <stop_token>
#include <thread>

#include "api/limits.h"
#include "base/error.h"
#include "base/format.h"

namespace millrace::api {
namespace {

using Code = httplib::StatusCode;
using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr auto kLingerTime = std::chrono::seconds(1);

// One request and its reply. The library does not show a handler its connection.
struct Exchange {
  httplib::Stream& stream;
  bool answered = false;
  bool is_last = false;
};

Exchange*& this_threads_exchange() {
  thread_local Exchange* exchange = nullptr;
  return exchange;
}

Request read_head(const httplib::Request& head) {
  Request request{.method = head.method, .query = {head.params.begin(), head.params.end()}, .client = head.remote_addr};
  // Split before decoding, so that a name may hold a slash.
  if (const std::string path = head.target.substr(0, head.target.find('?')); path.starts_with('/')) {
    for (const auto& segment : split(path.substr(1), '/'))
      request.path.push_back(httplib::decode_path_component(segment));
  }
  for (const auto& [name, value] : head.headers) request.headers.emplace(to_lower(name), value);
  return request;
}

// Returns the fault, or 0. The library's own reading would unpack forms and compressed bodies, and take a request with
// no stated length to last until the connection closes.
int read_body(httplib::Stream& stream, const httplib::Request& head, std::string& body) {
  if (head.has_header("Content-Encoding")) return Code::UnsupportedMediaType_415;
  if (head.has_header("Transfer-Encoding")) {
    if (head.get_header_value_count("Transfer-Encoding") > 1 || head.has_header("Content-Length") ||
        !httplib::detail::is_chunked_transfer_encoding(head.headers)) {
      return Code::BadRequest_400;
    }
  } else {
    const auto length = parse_number<std::size_t>(head.get_header_value("Content-Length", "0"));
    if (!length) return Code::BadRequest_400;
    if (*length > kLargestBody) return Code::PayloadTooLarge_413;
    if (*length == 0) return 0;
  }
  httplib::Request framing;
  framing.headers = head.headers;
  int fault = 0;
  const auto keep = [&](const char* bytes, std::size_t size, std::size_t, std::size_t) {
    body.append(bytes, size);
    return true;
  };
  httplib::detail::read_content(stream, framing, kLargestBody, fault, nullptr, keep, false);
  return stream.get_error() == httplib::Error::Timeout ? Code::RequestTimeout_408 : fault;
}

void write_reply(Reply reply, httplib::Response& response) {
  response.status = reply.status;
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
  if (reply.stream) {
    response.set_chunked_content_provider(
        reply.type, [stream = std::move(reply.stream)](std::size_t, httplib::DataSink& sink) {
          stream([&](std::string_view bytes) {
            return sink.is_writable() && (bytes.empty() || sink.write(bytes.data(), bytes.size()));
          });
          sink.done();
          return true;
        });
  } else if (!reply.type.empty()) {
    response.set_content(std::move(reply.body), reply.type);
  }
}

bool has_input(socket_t socket, steady_clock::duration patience) {
  pollfd input{.fd = socket, .events = POLLIN};
  const auto wait = std::chrono::ceil<milliseconds>(patience).count();
  return wait > 0 && ::poll(&input, 1, static_cast<int>(wait)) > 0;
}

// Closing a socket with unread input resets it, and the client would lose the reply that says why.
void linger(socket_t socket) {
  ::shutdown(socket, SHUT_WR);
  const auto end = steady_clock::now() + kLingerTime;
  while (has_input(socket, end - steady_clock::now()) && ::recv(socket, nullptr, kLargestBody, MSG_TRUNC) > 0) {
  }
}

Error failure_to_listen(const std::string& host, int port, int code) {
  const std::string place = formatted("cannot listen on {} port {}", excerpt(host), port);
  if (code == EADDRINUSE) {
    return {ErrorKind::conflict, place + ": it is taken", "stop the program that has it, or choose another `--port`"};
  }
  if (code == EACCES) return {ErrorKind::definition, place + ": not permitted", "choose a `--port` above 1023"};
  return {ErrorKind::definition, place, "give `--host` an address of this machine, such as 127.0.0.1"};
}

}  // namespace

class Listener::Engine final : public httplib::Server {
 public:
  Engine(const std::string& host, int port) {
    new_task_queue = [] {
      return std::make_unique<httplib::ThreadPool>(kThreads, kThreads, kMostWaitingConnections).release();
    };
    set_tcp_nodelay(true);
    set_keep_alive_timeout(kIdleConnectionTime.count());
    // The default, SO_REUSEPORT, would let another program share the port.
    set_socket_options([](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    set_pre_routing_handler([this](const auto& head, auto& response) { return answer(head, response); });
    set_error_handler(HandlerWithResponse([this](const auto& head, auto& response) { return answer(head, response); }));

    errno = 0;
    port_ = port == 0 ? bind_to_any_port(host) : (bind_to_port(host, port) ? port : -1);
    if (port_ < 0) throw failure_to_listen(host, port, errno);
    ::listen(svr_sock_, kMostWaitingConnections);  // The library's own backlog is 5.
  }

  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() override = default;

  [[nodiscard]] int port() const { return port_; }

  void start(Listener::Handler handler) {
    handler_ = std::move(handler);
    acceptor_ = std::jthread([this] { listen_after_bind(); });
    wait_until_ready();
  }

  void close() {
    closing_.request_stop();
    if (acceptor_.joinable()) {
      stop();
      acceptor_.join();
    } else {
      httplib::detail::close_socket(svr_sock_);
    }
  }

 private:
  // Also called with the status of a request that the library refused, and once more after a refusal of ours.
  HandlerResponse answer(const httplib::Request& head, httplib::Response& response) {
    Exchange& exchange = *this_threads_exchange();
    if (std::exchange(exchange.answered, true)) return HandlerResponse::Unhandled;
    Request request = read_head(head);
    request.fault = response.status > 0 ? response.status : read_body(exchange.stream, head, request.body);
    write_reply(handler_(request), response);
    exchange.is_last = response.status >= Code::BadRequest_400;
    return HandlerResponse::Handled;
  }

  // False if the connection is to end. The time limit is for the whole request, however it trickles in.
  bool serve_request(socket_t socket) {
    httplib::detail::SocketStream stream(socket, kRequestTime.count(), 0, kRequestTime.count(), 0,
                                         milliseconds(kRequestTime).count(), steady_clock::now());
    Exchange exchange{stream};
    this_threads_exchange() = &exchange;
    std::string client;
    int client_port = 0;
    stream.get_remote_ip_and_port(client, client_port);
    const auto leave_it_to_us = [](httplib::Request& head) {
      head.body_consumed_ = true;
      head.ranges.clear();
      head.headers.erase("Upgrade");
    };
    bool asked_to_close = false;
    const bool served = process_request(stream, client, client_port, {}, port_, false, asked_to_close, leave_it_to_us);
    this_threads_exchange() = nullptr;
    if (exchange.is_last) linger(socket);
    return served && !asked_to_close && !exchange.is_last;
  }

  bool process_and_close_socket(socket_t socket) override {
    {
      // Ends a wait for input, and lets a reply that is on its way get out.
      const std::stop_callback wake(closing_.get_token(), [socket] { ::shutdown(socket, SHUT_RD); });
      while (has_input(socket, kIdleConnectionTime) && !closing_.stop_requested() && serve_request(socket)) {
      }
    }
    httplib::detail::close_socket(socket);
    return true;
  }

  int port_ = 0;
  Listener::Handler handler_;
  std::stop_source closing_;
  std::jthread acceptor_;
};

Listener::Listener(const std::string& host, int port) : engine_(std::make_unique<Engine>(host, port)) {}

Listener::~Listener() {
  engine_->close();
}

int Listener::port() const {
  return engine_->port();
}

void Listener::start(Handler handler) {
  engine_->start(std::move(handler));
}

}  // namespace millrace::api
