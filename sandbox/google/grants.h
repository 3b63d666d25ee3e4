#pragma once

#include <string>
#include <vector>

#include "sandbox/google/google_sandbox.h"

// Who may have a token, and for what.
namespace millrace::sandbox::google {

inline constexpr const char* kScopePrefix = "https://www.googleapis.com/auth/";
inline constexpr const char* kEveryCloudApi = "https://www.googleapis.com/auth/cloud-platform";
inline constexpr const char* kServiceAccount = "millrace@sandbox.iam.gserviceaccount.com";
inline constexpr const char* kRefreshToken = "1//sandbox-refresh-token";

std::string service_account_key(const std::string& project, const std::string& token_uri);
std::string authorized_user_file(const std::string& token_uri);

struct GrantContext {
  Instant now;
  std::string token_uri;
  bool key_deleted = false;
  bool refresh_token_revoked = false;
};

struct Grant {
  std::vector<std::string> scopes;
  std::optional<OAuthError> refusal;
};

Grant judge_grant(const HttpRequest& request, const GrantContext& context);

}  // namespace millrace::sandbox::google
