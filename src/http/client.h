#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>

#include "http/credentials.h"
#include "http/pacer.h"
#include "http/transport.h"
#include "http/verdict.h"
#include "model/platform.h"

namespace millrace::http {

// A request that is safe to repeat, and how to judge its replies.
struct Call {
  Request request;
  std::string account;  // Whose quota it spends; empty if only the connection's.
  std::stop_token stop;
  std::function<Verdict(Response&)> judge;
  std::function<void()> on_send = [] {};  // Before each try.
  // The answer may rightly repeat a secret that was sent, as a token endpoint's does. Other replies are scrubbed.
  bool returns_secrets = false;
};

// Signs, paces, retries and redacts the requests of one connection. Thread-safe.
class Client {
 public:
  Client(const SourceContext& context, std::shared_ptr<CredentialSource> credentials, int concurrency);

  // Returns once `response` holds a reply that the judge accepted. Otherwise throws Error. Credentials that are
  // refused are renewed once.
  void send(const Call& call, Response& response);

  // Holds back later requests, for a limit that the platform reports other than by refusing one.
  void hold(const std::string& account, QuotaScope scope, Duration wait);

  [[nodiscard]] bool is_blocked(const std::string& account) const { return pacer_.is_blocked(account); }
  // The only safe ways to put a server's words in a message.
  [[nodiscard]] std::string quote(std::string_view said) const;
  [[nodiscard]] Error to_error(const Refusal& refusal) const;

 private:
  Credentials take_credentials(const std::stop_token& stop);
  Verdict exchange(const Call& call, const Credentials& credentials, Response& response);

  Clock& clock_;
  Transport& transport_;
  std::shared_ptr<CredentialSource> credentials_;
  Pacer pacer_;
  mutable std::mutex mutex_;
  Credentials used_;  // The latest secrets that were sent, which a reply might repeat.
};

}  // namespace millrace::http
