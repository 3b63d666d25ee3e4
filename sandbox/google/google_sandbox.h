#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/clock.h"
#include "sandbox/kit/faults.h"
#include "sandbox/kit/http_message.h"

namespace millrace::sandbox {
namespace google {

enum class Endpoint : std::uint8_t {
  token,     // POST /token
  revoke,    // POST /revoke
  metadata,  // GET /computeMetadata/...
  unknown,
};

struct Request : HttpRequest {
  Endpoint endpoint = Endpoint::unknown;
  std::string account;  // Always empty.
  int status = 0;       // 0 until it is answered, and if the connection was dropped.
};

// An error of the token endpoint, such as {400, "invalid_client"} or {503, "temporarily_unavailable"}.
struct OAuthError {
  int status = 400;
  std::string error = "invalid_grant";
  std::string description = "Token has been expired or revoked.";
};

using Fault = std::variant<RawReply, HtmlPage, DropConnection, OAuthError>;
using Match = BasicMatch<Request>;

enum class TokenStatus : std::uint8_t { good, invalid, lacks_scope };

}  // namespace google

// A strict local double of Google's token endpoint and of a Google Cloud machine's metadata server, on 127.0.0.1.
// Access tokens last an hour by the clock, which must outlive it. A JWT may be ten minutes off. Thread-safe.
class GoogleSandbox {
 public:
  explicit GoogleSandbox(Clock& clock);
  GoogleSandbox(const GoogleSandbox&) = delete;
  GoogleSandbox& operator=(const GoogleSandbox&) = delete;
  ~GoogleSandbox();

  // "http://127.0.0.1:PORT/token"
  [[nodiscard]] std::string token_uri() const;
  // "127.0.0.1:PORT", for GCE_METADATA_HOST.
  [[nodiscard]] std::string metadata_host() const;

  // The JSON of key files whose `token_uri` is this double. The first call of a process makes the RSA key.
  [[nodiscard]] std::string service_account_key(const std::string& project = "sandbox-project") const;
  [[nodiscard]] std::string authorized_user_file() const;

  // An access token with the scope `cloud-platform`, with no HTTP.
  std::string issue_token();
  // For the doubles of APIs. `scopes` are alternatives, each without "https://www.googleapis.com/auth/".
  [[nodiscard]] google::TokenStatus check(const std::string& token, const std::vector<std::string>& scopes) const;

  // Ends the access tokens issued so far. New ones can be had.
  void revoke_access_tokens();
  // Ends those too, deletes the service account's key and revokes the refresh token; `false` brings the last two back.
  void revoke_credentials(bool revoked = true);

  FaultId add_fault(google::Fault fault, google::Match match = {});
  void clear_faults();
  [[nodiscard]] std::vector<google::Request> requests() const;

 private:
  class Service;
  std::unique_ptr<Service> service_;
};

}  // namespace millrace::sandbox
