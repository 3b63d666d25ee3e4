#include "http/credentials.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"

namespace millrace::http {
namespace {

constexpr std::size_t kLongestQuote = 400;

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
  return excerpt(redact(text, secrets), kLongestQuote);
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
