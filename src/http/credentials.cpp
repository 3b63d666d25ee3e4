#include "http/credentials.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "http/encoding.h"

namespace millrace::http {
namespace {

constexpr std::size_t kLongestQuote = 400;

std::string without(std::string_view text, std::string_view secret) {
  std::string kept;
  for (auto at = text.find(secret); !secret.empty() && at != std::string_view::npos; at = text.find(secret)) {
    kept.append(text.substr(0, at)).append("[redacted]");
    text.remove_prefix(at + secret.size());
  }
  return kept.append(text);
}

class FixedCredentials final : public CredentialSource {
 public:
  explicit FixedCredentials(Credentials credentials) : credentials_(std::move(credentials)) {}

  Credentials current(const std::stop_token& /*stop*/) override { return credentials_; }
  bool renew(const Credentials& /*refused*/, const std::stop_token& /*stop*/) override { return false; }

 private:
  Credentials credentials_;
};

}  // namespace

std::shared_ptr<CredentialSource> fixed_credentials(Credentials credentials) {
  return std::make_shared<FixedCredentials>(std::move(credentials));
}

Request Credentials::sign(Request request) const {
  request.headers.append_range(headers);
  request.parameters.append_range(parameters);
  return request;
}

std::string Credentials::quote(std::string_view text) const {
  std::string safe(text);
  for (const auto& secret : secrets) safe = without(without(safe, secret), percent_encode(secret));
  // Cut last: a secret that was cut in two would not be found.
  return excerpt(safe, kLongestQuote);
}

std::string secret_setting(const Settings& settings, std::string_view name) {
  std::string secret(trim(setting(settings, name)));
  if (printable(secret) != secret) {
    throw Error(ErrorKind::auth, formatted("`{}` holds a line break or another control character", name),
                "copy it again, as one line");
  }
  return secret;
}

}  // namespace millrace::http
