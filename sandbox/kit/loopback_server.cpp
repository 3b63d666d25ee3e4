#include "sandbox/kit/loopback_server.h"

#include <httplib.h>

#include <condition_variable>
#include <future>
#include <limits>
#include <list>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"

namespace millrace::sandbox {
namespace {

constexpr const char* kHost = "127.0.0.1";
constexpr std::size_t kMaxRequestBody = 1U << 30U;  // A warehouse takes whole files.
constexpr time_t kIdleSeconds = 3600;

// A pool would make a new connection wait behind idle ones.
class ThreadPerConnection final : public httplib::TaskQueue {
 public:
  bool enqueue(std::function<void()> serve) override {
    std::erase_if(threads_, [](const auto& thread) {
      return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    threads_.push_back(std::async(std::launch::async, std::move(serve)));
    return true;
  }

  void shutdown() override { threads_.clear(); }

 private:
  std::list<std::future<void>> threads_;
};

// The library does not show a handler its connection.
socket_t& this_threads_socket() {
  thread_local socket_t socket = INVALID_SOCKET;
  return socket;
}

// Given no length, the library would read the next request on the connection as the body of a DELETE.
void state_length(httplib::Request& request) {
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding")) {
    request.set_header("Content-Length", "0");
  }
}

HttpRequest read_request(const httplib::Request& request, std::string body) {
  HttpRequest result{.method = request.method, .path = request.path};
  auto params = request.params;
  if (request.get_header_value("Content-Type").starts_with("application/x-www-form-urlencoded")) {
    httplib::detail::parse_query_text(body, params);
  }
  for (const auto& [name, value] : params) result.params[name] = value;
  for (const auto& [name, value] : request.headers) result.headers[to_lower(name)] = value;
  result.body = std::move(body);
  return result;
}

void write_reply(const HttpReply& reply, httplib::Response& response) {
  response.status = reply.status;
  std::string content_type = "application/json; charset=UTF-8";
  for (const auto& [name, value] : reply.headers) {
    if (to_lower(name) == "content-type") {
      content_type = value;
    } else {
      response.set_header(name, value);
    }
  }
  const bool whole = reply.transmission == Transmission::whole;
  if (reply.body->empty()) return;
  response.set_content_provider(
      reply.body->size(), content_type,
      [body = reply.body, whole](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        return sink.write(body->data() + offset, whole ? length : length / 2) && whole;
      });
}

}  // namespace

class LoopbackServer::Engine final : public httplib::Server {
 public:
  struct Counts {
    std::int64_t calls = 0;
    int peak_in_flight = 0;
  };

  Engine(int port, LoopbackServer::Handler handler) : handler_(std::move(handler)) {
    configure();
    add_routes();
    port_ = port == 0 ? bind_to_any_port(kHost) : port;
    if (port_ < 0 || (port != 0 && !bind_to_port(kHost, port))) {
      throw Error(ErrorKind::conflict, formatted("the sandbox cannot listen on port {}", port), "pick another port");
    }
    ::listen(svr_sock_, SOMAXCONN);  // The library's backlog of 5 would stall a burst of connections for a second.
    listener_ = std::jthread([this] { listen_after_bind(); });
    while (!is_running()) std::this_thread::yield();
  }

  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() override = default;

  void hang_up() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(closing_, true)) return;
    stop();
    for (const auto socket : connections_) ::shutdown(socket, SHUT_RDWR);
    closed_.notify_all();
  }

  void close() {
    hang_up();
    listener_.join();
  }

  [[nodiscard]] int port() const { return port_; }

  Counts counts() {
    const std::scoped_lock lock(mutex_);
    return counts_;
  }

  void reset_counts() {
    const std::scoped_lock lock(mutex_);
    counts_ = {};
  }

 private:
  void configure() {
    new_task_queue = [] { return std::make_unique<ThreadPerConnection>().release(); };
    set_tcp_nodelay(true);
    set_keep_alive_max_count(std::numeric_limits<int>::max());
    set_keep_alive_timeout(kIdleSeconds);
    set_payload_max_length(kMaxRequestBody);
    // The default, SO_REUSEPORT, would let two sandboxes share a port unnoticed.
    set_socket_options([](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
  }

  void add_routes() {
    Get("/_sandbox/calls", [this](const httplib::Request&, httplib::Response& response) {
      const auto [calls, peak] = counts();
      response.set_content(formatted(R"({{"calls":{},"peak_in_flight":{}}})", calls, peak), "application/json");
    });
    Post("/_sandbox/reset", [this](const httplib::Request&, httplib::Response&, const httplib::ContentReader& read) {
      read([](const char*, std::size_t) { return true; });
      reset_counts();
    });
    const auto bodiless = [this](const httplib::Request& request, httplib::Response& response) {
      serve(request, {}, response);
    };
    Get(".*", bodiless);
    Delete(".*", bodiless);
    // Read here because the library refuses forms above 8 kB.
    const HandlerWithContentReader with_body = [this](const auto& request, auto& response, const auto& read) {
      std::string body;
      if (read([&](const char* data, std::size_t size) { return !body.append(data, size).empty(); })) {
        serve(request, std::move(body), response);
      }
    };
    Post(".*", with_body);
    Put(".*", with_body);
    Patch(".*", with_body);
  }

  void serve(const httplib::Request& request, std::string body, httplib::Response& response) {
    std::unique_lock lock(mutex_);
    ++counts_.calls;
    counts_.peak_in_flight = std::max(counts_.peak_in_flight, ++in_flight_);
    lock.unlock();
    const auto reply = answer(read_request(request, std::move(body)));
    lock.lock();
    if (reply.delay.count() > 0) closed_.wait_for(lock, reply.delay, [this] { return closing_; });
    --in_flight_;
    if (reply.transmission == Transmission::none) ::shutdown(this_threads_socket(), SHUT_RDWR);
    lock.unlock();
    write_reply(reply, response);
  }

  HttpReply answer(HttpRequest request) {
    try {
      return handler_(std::move(request));
    } catch (const std::exception& error) {
      return {.status = 500,
              .headers = {{"Content-Type", "text/plain"}},
              .body = make_body(formatted("the sandbox itself failed: {}", error.what()))};
    }
  }

  // Replaces the library's loop, which polls idle connections, with one that `close` can wake.
  bool process_and_close_socket(socket_t socket) override {
    this_threads_socket() = socket;
    std::unique_lock lock(mutex_);
    connections_.insert(socket);
    bool finished = closing_;
    lock.unlock();
    while (!finished) {
      httplib::detail::SocketStream stream(socket, kIdleSeconds, 0, kIdleSeconds, 0);
      if (!process_request(stream, kHost, 0, kHost, port_, false, finished, state_length)) break;
    }
    lock.lock();
    connections_.erase(socket);
    httplib::detail::close_socket(socket);
    return true;
  }

  LoopbackServer::Handler handler_;
  int port_ = 0;
  std::mutex mutex_;
  std::condition_variable closed_;
  bool closing_ = false;
  std::set<socket_t> connections_;
  Counts counts_;
  int in_flight_ = 0;
  std::jthread listener_;
};

LoopbackServer::LoopbackServer(int port, Handler handler)
    : engine_(std::make_unique<Engine>(port, std::move(handler))) {}

LoopbackServer::~LoopbackServer() {
  engine_->close();
}

std::string LoopbackServer::url() const {
  return formatted("http://{}:{}", kHost, engine_->port());
}

int LoopbackServer::port() const {
  return engine_->port();
}

void LoopbackServer::hang_up() {
  engine_->hang_up();
}

std::int64_t LoopbackServer::calls() const {
  return engine_->counts().calls;
}

int LoopbackServer::peak_in_flight() const {
  return engine_->counts().peak_in_flight;
}

void LoopbackServer::reset_counts() {
  engine_->reset_counts();
}

std::string to_query_string(const TextMap& params) {
  return httplib::detail::params_to_query_str(httplib::Params(params.begin(), params.end()));
}

}  // namespace millrace::sandbox
