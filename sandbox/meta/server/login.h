#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>

#include "sandbox/kit/http_message.h"
#include "sandbox/meta/objects.h"
#include "sandbox/meta/options.h"
#include "sandbox/meta/request.h"

namespace millrace::sandbox::meta {

// Facebook Login, and the tokens that it has given out. Thread-safe. It refuses by throwing Refusal.
class Login {
 public:
  explicit Login(const MetaOptions& options);

  // For the dialog, the token exchange and the token debugger.
  HttpReply answer(const Request& request);
  // For any other call.
  void authenticate(const Request& request) const;

  void set_consent(Consent consent) { consent_ = consent; }
  std::string issue_token(Instant expires_at, bool reads_ads = true);
  void expire_token_at(const std::string& token, Instant instant);

 private:
  struct Token {
    Instant expires_at = Instant::max();
    bool reads_ads = true;
  };

  struct Code {
    std::string redirect_uri;
    Instant expires_at;
    bool reads_ads = true;
    bool used = false;
  };

  HttpReply show_dialog(const Request& request);
  std::string exchange(const Request& request);
  Token redeem(const Request& request);
  [[nodiscard]] std::string debug(const Request& request) const;
  [[nodiscard]] Token live_token(const std::string& text, Instant now) const;
  void require_app_id(const Request& request) const;

  const MetaOptions& options_;
  std::atomic<Consent> consent_ = Consent::agrees;
  mutable std::mutex mutex_;
  std::map<std::string, Token> tokens_;
  std::map<std::string, Code> codes_;
};

}  // namespace millrace::sandbox::meta
