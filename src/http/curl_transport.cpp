#include "http/curl_transport.h"

#include <curl/curl.h>

#include <array>
#include <cstdlib>
#include <new>
#include <utility>

#include "base/clock.h"
#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "http/encoding.h"
#include "http/pool.h"

namespace millrace::http {
namespace {

constexpr long kReceiveBufferBytes = 256L * 1024;
constexpr int kLongestPollMilliseconds = 1000;
constexpr std::array kMethodNames{"GET", "POST", "PUT", "PATCH", "DELETE"};
// No proxy can reach these, and one must not see the tokens that the last one gives out over plain HTTP.
constexpr const char* kLocalHosts = "localhost,127.0.0.0/8,::1,metadata.google.internal";

using HeaderList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Setting libcurl's list replaces the user's, so theirs is carried over. It knows "*" only on its own.
std::string direct_hosts() {
  std::string listed = environment("no_proxy");
  if (listed.empty()) listed = environment("NO_PROXY");
  return listed == "*" ? listed : formatted("{},{}", kLocalHosts, listed);
}

HeaderList header_list(const Pairs& headers) {
  // Waiting for leave to send a large body would cost a round trip.
  HeaderList list(curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  for (const auto& [name, value] : headers) {
    const std::string line = formatted("{}: {}", name, value);
    if (printable(line) != line) {
      throw Error(ErrorKind::definition, formatted("the header `{}` holds a control character", excerpt(name)));
    }
    list.reset(curl_slist_append(list.release(), line.c_str()));
  }
  return list;
}

// Keeps its connection open between requests. The multi handle is there so that a stop can interrupt the wait.
class Session {
 public:
  Session() {
    if (!multi_ || !easy_) throw std::bad_alloc();
  }

  void send(const Request& request, Response& response, const TransportLimits& limits, const std::stop_token& stop) {
    response.body.clear();
    body_ = &response.body;
    max_body_bytes_ = limits.max_reply_bytes;
    const HeaderList headers = header_list(request.headers);
    set_policy(limits);
    set_target(request);
    set(CURLOPT_HTTPHEADER, headers.get());
    const CURLcode result = perform(stop);
    throw_if_stopped(stop);
    if (result != CURLE_OK) throw failure(result);
    read_head(response);
  }

 private:
  void set(CURLoption option, auto value) { curl_easy_setopt(easy_.get(), option, value); }

  void set_policy(const TransportLimits& limits) {
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_USERAGENT, "millrace");
    set(CURLOPT_ACCEPT_ENCODING, "gzip");
    set(CURLOPT_BUFFERSIZE, kReceiveBufferBytes);
    set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(limits.connect_timeout.count()));
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(limits.reply_timeout.count()));
    set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(limits.max_reply_bytes));
    set(CURLOPT_NOPROXY, direct_hosts_.c_str());
    // Otherwise libcurl uses the bundle it was installed with, which it finds by an absolute path.
    if (!certificates_.empty()) set(CURLOPT_CAINFO, certificates_.c_str());
    set(CURLOPT_ERRORBUFFER, detail_.data());
    set(CURLOPT_WRITEFUNCTION, &Session::receive);
    set(CURLOPT_WRITEDATA, this);
  }

  void set_target(const Request& request) {
    const std::string form = form_encode(request.parameters);
    const bool posts_form = request.method == Method::post && !request.body;
    set(CURLOPT_URL, (posts_form || form.empty() ? request.url : request.url + '?' + form).c_str());
    set(CURLOPT_CUSTOMREQUEST, kMethodNames.at(std::to_underlying(request.method)));
    if (posts_form || request.body) {
      const std::string_view body = posts_form ? form : *request.body;
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
      set(posts_form ? CURLOPT_COPYPOSTFIELDS : CURLOPT_POSTFIELDS, body.empty() ? "" : body.data());
    } else {
      set(CURLOPT_HTTPGET, 1L);
    }
  }

  static std::size_t receive(const char* bytes, std::size_t /*item_size*/, std::size_t count, void* self) noexcept {
    const auto& session = *static_cast<Session*>(self);
    if (session.body_->size() + count > session.max_body_bytes_) return CURL_WRITEFUNC_ERROR;
    session.body_->append(bytes, count);
    return count;
  }

  CURLcode perform(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { curl_multi_wakeup(multi_.get()); });
    detail_.front() = '\0';
    curl_multi_add_handle(multi_.get(), easy_.get());
    int running = 0;
    while (!stop.stop_requested() && curl_multi_perform(multi_.get(), &running) == CURLM_OK && running > 0) {
      curl_multi_poll(multi_.get(), nullptr, 0, kLongestPollMilliseconds, nullptr);
    }
    int queued = 0;
    const CURLMsg* done = curl_multi_info_read(multi_.get(), &queued);
    const CURLcode result = done == nullptr ? CURLE_ABORTED_BY_CALLBACK : done->data.result;
    curl_multi_remove_handle(multi_.get(), easy_.get());
    return result;
  }

  void read_head(Response& response) {
    long status = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status);
    response.status = static_cast<int>(status);
    response.headers.clear();
    curl_header* header = nullptr;
    while ((header = curl_easy_nextheader(easy_.get(), CURLH_HEADER, -1, header)) != nullptr) {
      response.headers[to_lower(header->name)] = header->value;
    }
  }

  [[nodiscard]] bool was_sent() const {
    long bytes = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_REQUEST_SIZE, &bytes);
    return bytes > 0;
  }

  [[nodiscard]] Error failure(CURLcode result) const {
    const std::string detail = detail_.front() == '\0' ? curl_easy_strerror(result) : detail_.data();
    if (result == CURLE_OPERATION_TIMEDOUT && was_sent()) {
      return {ErrorKind::too_large, "the server took too long to answer: " + detail,
              "run again later, or select fewer fields"};
    }
    switch (result) {
      case CURLE_WRITE_ERROR:
      case CURLE_FILESIZE_EXCEEDED:
        return {ErrorKind::too_large,
                formatted("a reply is larger than the limit of {}",
                          count_of(static_cast<long long>(max_body_bytes_), "byte")),
                "select fewer fields"};
      case CURLE_PEER_FAILED_VERIFICATION:
      case CURLE_SSL_CACERT_BADFILE:
        return {ErrorKind::definition, "the server's certificate cannot be verified: " + detail,
                "check the address; behind a proxy that inspects TLS, set `SSL_CERT_FILE` to a bundle with its "
                "certificate"};
      case CURLE_URL_MALFORMAT:
      case CURLE_UNSUPPORTED_PROTOCOL:
        return {ErrorKind::definition, "the address is not an http or https URL", "check `base_url`"};
      default:
        return {ErrorKind::transient, "no whole reply came: " + detail,
                "check the network and the address, then run again"};
    }
  }

  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
  std::array<char, CURL_ERROR_SIZE> detail_{};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
  std::string direct_hosts_ = direct_hosts();
  std::string certificates_ = environment("SSL_CERT_FILE");
  std::string* body_ = nullptr;
  std::size_t max_body_bytes_ = 0;
};

}  // namespace

struct CurlTransport::Sessions : Pool<Session> {};

CurlTransport::CurlTransport(TransportLimits limits) : limits_(limits), sessions_(std::make_unique<Sessions>()) {
  [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
}

CurlTransport::~CurlTransport() = default;

void CurlTransport::send(const Request& request, Response& response, const std::stop_token& stop) {
  sessions_->borrow()->send(request, response, limits_, stop);
}

}  // namespace millrace::http
