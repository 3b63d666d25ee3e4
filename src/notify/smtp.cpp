#include <curl/curl.h>

#include <cstdlib>
#include <memory>
#include <new>

#include "base/clock.h"
#include "base/format.h"
#include "notify/channels.h"
#include "notify/mail_text.h"

namespace millrace::notify {
namespace {

class SmtpSession {
 public:
  explicit SmtpSession(const Sending& sending) : sending_(sending), text_(mail_text(sending)), unsent_(text_) {
    if (!easy_) throw std::bad_alloc();
  }

  void send() {
    set_server();
    set_envelope();
    const CURLcode result = curl_easy_perform(easy_.get());
    if (result == CURLE_OK) return;
    throw_if_stopped(sending_.stop);
    throw failure(result);
  }

 private:
  void set(CURLoption option, auto value) { curl_easy_setopt(easy_.get(), option, value); }
  [[nodiscard]] std::string value(std::string_view key) const { return setting(sending_.channel, key); }

  void set_server() {
    const std::string security = value("security");
    set(CURLOPT_URL,
        formatted("{}://{}:{}", security == "tls" ? "smtps" : "smtp", value("host"), value("port")).c_str());
    set(CURLOPT_PROTOCOLS_STR, "smtp,smtps");
    set(CURLOPT_USE_SSL, static_cast<long>(security == "none" ? CURLUSESSL_NONE : CURLUSESSL_ALL));
    set(CURLOPT_PROXY, "");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_TIMEOUT, static_cast<long>(kSendTimeout.count()));
    set(CURLOPT_SERVER_RESPONSE_TIMEOUT, static_cast<long>(kSendTimeout.count()));
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, &SmtpSession::is_stopped);
    set(CURLOPT_XFERINFODATA, this);
    if (const char* bundle = std::getenv("SSL_CERT_FILE"); bundle != nullptr && *bundle != '\0')
      set(CURLOPT_CAINFO, bundle);
    if (!value("ca_file").empty()) set(CURLOPT_CAINFO, value("ca_file").c_str());
    if (!value("username").empty()) {
      set(CURLOPT_USERNAME, value("username").c_str());
      set(CURLOPT_PASSWORD, value("password").c_str());
    }
  }

  void set_envelope() {
    for (const std::string& address : sending_.channel.at("to")) {
      recipients_.reset(curl_slist_append(recipients_.release(), ("<" + address + ">").c_str()));
    }
    set(CURLOPT_MAIL_FROM, ("<" + value("from") + ">").c_str());
    set(CURLOPT_MAIL_RCPT, recipients_.get());
    // One closed mailbox must not silence the others, but a test is there to find it.
    set(CURLOPT_MAIL_RCPT_ALLOWFAILS, sending_.message.events.empty() ? 0L : 1L);
    set(CURLOPT_UPLOAD, 1L);
    set(CURLOPT_READFUNCTION, &SmtpSession::read);
    set(CURLOPT_READDATA, this);
  }

  static std::size_t read(char* buffer, std::size_t /*item_size*/, std::size_t count, void* self) noexcept {
    std::string_view& unsent = static_cast<SmtpSession*>(self)->unsent_;
    const std::size_t copied = unsent.copy(buffer, count);
    unsent.remove_prefix(copied);
    return copied;
  }

  static int is_stopped(void* self, curl_off_t /*unused*/, curl_off_t /*unused*/, curl_off_t /*unused*/,
                        curl_off_t /*unused*/) noexcept {
    return static_cast<SmtpSession*>(self)->sending_.stop.stop_requested() ? 1 : 0;
  }

  // The server's own words are left out, as they may repeat what it was sent.
  [[nodiscard]] Error failure(CURLcode result) const {
    long code = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &code);
    switch (result) {
      case CURLE_LOGIN_DENIED:
        return {ErrorKind::auth, "the mail server refused the login",
                "check `username` and `password`; many providers need an app password"};
      case CURLE_USE_SSL_FAILED:
        return {ErrorKind::definition, "the mail server does not offer STARTTLS, so nothing was sent",
                "check `port` and `security`"};
      case CURLE_PEER_FAILED_VERIFICATION:
      case CURLE_SSL_CACERT_BADFILE:
        return {ErrorKind::definition, "the mail server's certificate cannot be verified",
                "check `host`; for a private authority, name its certificate in `ca_file`"};
      default: break;
    }
    if (code >= 500 && unsent_.empty()) {
      return {ErrorKind::bad_data, formatted("the mail server refused the message with code {}", code),
              "check `from`, and the server's log"};
    }
    if (code >= 400) {
      return {ErrorKind::transient, formatted("the mail server answered with code {}", code),
              "check `from` and `to`, and whether it needs `username` and `password`"};
    }
    return {ErrorKind::transient, formatted("the mail could not be handed over: {}", curl_easy_strerror(result)),
            "check `host`, `port`, `security` and the network"};
  }

  const Sending& sending_;
  std::string text_;
  std::string_view unsent_;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> recipients_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace

std::string send_mail(const Sending& sending) {
  SmtpSession(sending).send();
  return "the mail server took a message for " + count_of(std::ssize(sending.channel.at("to")), "recipient");
}

}  // namespace millrace::notify
