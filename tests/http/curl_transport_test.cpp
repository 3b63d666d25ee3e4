#include "http/curl_transport.h"

#include <gmock/gmock.h>
#include <httplib.h>

#include <cstdlib>
#include <latch>
#include <thread>

#include "base/format.h"
#include "failure.h"
#include "support/self_signed.h"
#include "support/temp_dir.h"

namespace millrace::http {
namespace {

using namespace std::literals;
using testing::is_failure;
using In = const httplib::Request&;
using Out = httplib::Response&;

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

// Runs a server on loopback for its own lifetime.
class Serving {
 public:
  explicit Serving(httplib::Server& server)
      : server_(server), port_(server.bind_to_any_port("127.0.0.1")), thread_([this] { server_.listen_after_bind(); }) {
    server_.wait_until_ready();
  }
  Serving(const Serving&) = delete;
  Serving& operator=(const Serving&) = delete;
  ~Serving() { server_.stop(); }

  [[nodiscard]] std::string url(std::string_view scheme = "http") const {
    return formatted("{}://127.0.0.1:{}/", scheme, port_);
  }

 private:
  httplib::Server& server_;
  int port_;
  std::jthread thread_;
};

class CurlTransportTest : public ::testing::Test {
 protected:
  void serve(const httplib::Server::Handler& handler) {
    server.Get("/", handler).Post("/", handler);
    request.url = serving.emplace(server).url();
  }

  // On a new transport, which closes its connection and so lets the server stop at once.
  std::string send(TransportLimits limits = {}) {
    return testing::failure_of([&] { CurlTransport(limits).send(request, response, stop.get_token()); });
  }

  std::latch finished{1};
  httplib::Server server;
  std::optional<Serving> serving;
  std::stop_source stop;
  Request request;
  Response response;
};

TEST_F(CurlTransportTest, SendsQueriesAndFormsOverOneConnection) {
  serve([](In in, Out out) {
    out.status = 202;
    out.set_header("X-Port", std::to_string(in.remote_port));
    out.body = formatted("{} {} {}", in.method, in.get_param_value("q"), in.get_header_value("X-Key"));
  });
  request.parameters = {{"q", "a&b=[ü] +%"}};
  request.headers = {{"X-Key", "k"}};
  CurlTransport transport;
  std::set<std::string> ports;
  for (const Method method : {Method::get, Method::post, Method::get}) {
    request.method = method;
    transport.send(request, response, {});
    EXPECT_EQ(response.status, 202);
    EXPECT_EQ(response.body, formatted("{} a&b=[ü] +% k", method == Method::get ? "GET" : "POST"));
    ports.emplace(response.header("x-port"));
  }
  EXPECT_THAT(ports, ::testing::ElementsAre(::testing::Ne("")));
}

TEST_F(CurlTransportTest, UnpacksGzipAndHoldsItToTheSizeLimit) {
  const std::string body(1000, 'a');
  serve([](In in, Out out) {
    out.set_header("Content-Encoding", in.get_header_value("Accept-Encoding"));
    out.body =
        "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x4b\x4c\x1c\x05\xa3"
        "\x60\x14\x0c\x77\x00\x00\x03\xda\x38\x9a\xe8\x03\x00\x00"s;
  });
  EXPECT_EQ(send({.max_reply_bytes = body.size()}), "no error");
  EXPECT_EQ(response.header("content-encoding"), "gzip");
  EXPECT_EQ(response.body, body);
  EXPECT_THAT(send({.max_reply_bytes = body.size() - 1}), is_failure(ErrorKind::too_large, "999 bytes"));
}

TEST_F(CurlTransportTest, FollowsNoRedirect) {
  serve([](In, Out out) { out.set_redirect("/elsewhere"); });
  EXPECT_EQ(send(), "no error");
  EXPECT_EQ(response.status, 302);
}

TEST_F(CurlTransportTest, ACutBodyIsAnError) {
  serve([](In in, Out out) {
    const auto half = [](httplib::DataSink& sink) { return !sink.write("half", 4); };
    if (in.has_param("chunked")) {
      out.set_chunked_content_provider("image/png", [=](std::size_t, httplib::DataSink& sink) { return half(sink); });
    } else {
      out.set_content_provider(8, "image/png", [=](std::size_t, std::size_t, auto& sink) { return half(sink); });
    }
  });
  EXPECT_THAT(send(), is_failure(ErrorKind::transient));
  request.parameters = {{"chunked", "1"}};
  EXPECT_THAT(send(), is_failure(ErrorKind::transient));
}

TEST_F(CurlTransportTest, AStopEndsARequestThatIsNeverAnswered) {
  serve([&](In, Out) {
    stop.request_stop();
    finished.wait();
  });
  EXPECT_THAT(send(), is_failure(ErrorKind::cancelled));
  finished.count_down();
}

TEST_F(CurlTransportTest, AReplyThatNeverComesCountsAsTooLarge) {
  serve([&](In, Out) { finished.wait(); });
  EXPECT_THAT(send({.reply_timeout = 500ms}), is_failure(ErrorKind::too_large));
  finished.count_down();
}

TEST_F(CurlTransportTest, UsesNoProxyForLoopback) {
  httplib::Server proxy;
  const Serving proxying(proxy);
  const ScopedVariable use_proxy("http_proxy", proxying.url());
  const ScopedVariable exceptions("no_proxy", "example.invalid");
  serve([](In, Out out) { out.body = "direct"; });
  EXPECT_EQ(send(), "no error");
  EXPECT_EQ(response.body, "direct");
}

TEST_F(CurlTransportTest, RefusesAHeaderWithALineBreak) {
  serve([](In, Out) {});
  request.headers = {{"X-Key", "a\r\nX-Other: b"}};
  EXPECT_THAT(send(), is_failure(ErrorKind::definition, "`X-Key`"));
}

TEST_F(CurlTransportTest, TrustsOnlyCertificatesFromItsBundle) {
  const testing::TempDir folder;
  const std::string pem = folder.path() / "server.pem";
  testing::write_self_signed(pem);
  httplib::SSLServer secure(pem.c_str(), pem.c_str());
  const Serving secured(secure);
  request.url = secured.url("https");
  {
    const ScopedVariable installed_bundle("SSL_CERT_FILE", "");
    // A bundle that could not be loaded would give other words.
    EXPECT_THAT(send(), is_failure(ErrorKind::definition, "self-signed"));
  }
  const ScopedVariable own_bundle("SSL_CERT_FILE", pem);
  EXPECT_EQ(send(), "no error");
}

}  // namespace
}  // namespace millrace::http
