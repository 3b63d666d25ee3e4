#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace millrace::http {

// Who we are to Google, and where tokens come from.
struct GoogleIdentity {
  enum class Kind : std::uint8_t { service_account, user, machine };

  Kind kind = Kind::machine;
  std::string description;  // For messages.
  std::string token_url;

  std::string client_email;
  std::string private_key;
  std::string private_key_id;

  std::string client_id;
  std::string client_secret;
  std::string refresh_token;
  std::string quota_project;
};

using ReadVariable = std::function<std::optional<std::string>(const std::string&)>;

// From `key_file`, which starts at the workspace; or, if that is empty, from where Google's own libraries look:
// GOOGLE_APPLICATION_CREDENTIALS, gcloud's file, and last the metadata server. Sends nothing. Throws Error(auth).
GoogleIdentity find_google_identity(const std::string& key_file, const std::filesystem::path& workspace,
                                    const ReadVariable& variable);

}  // namespace millrace::http
