#include "http/google_identity.h"

#include <fstream>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "config/base_url.h"
#include "model/json.h"

namespace millrace::http {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kLargestKeyFile = 64 << 10;
constexpr const char* kNewKey =
    "create a JSON key for a service account in the Google Cloud console, and save it unchanged";

Json read_key_file(const fs::path& file, const std::string& origin) {
  std::error_code error;
  const auto size = fs::file_size(file, error);
  std::ifstream stream(file, std::ios::binary);
  if (error || !stream) {
    throw Error(ErrorKind::auth, formatted("cannot read `{}`, named by {}", excerpt(file.string(), 200), origin),
                "check the path, and that this user may read the file");
  }
  Json key = size > kLargestKeyFile ? Json() : Json::parse(stream, nullptr, false);
  if (!key.is_object())
    throw Error(ErrorKind::auth, formatted("the file named by {} is not a JSON key in UTF-8", origin), kNewKey);
  return key;
}

void require_safe(const std::string& token_url, const std::string& origin) {
  try {
    config::parse_base_url(token_url.substr(0, token_url.find('/', std::string_view("https://").size())));
  } catch (const Error& error) {
    throw Error(ErrorKind::auth, formatted("the `token_uri` in the file named by {} {}", origin, error.what()),
                kNewKey);
  }
}

GoogleIdentity identity_in(const fs::path& file, const std::string& origin) {
  const Json key = read_key_file(file, origin);
  const auto optional = [&](const char* name) {
    return key.contains(name) && key.at(name).is_string() ? key.at(name).get<std::string>() : "";
  };
  const auto required = [&](const char* name) {
    std::string text = optional(name);
    if (text.empty())
      throw Error(ErrorKind::auth, formatted("the file named by {} has no `{}`", origin, name), kNewKey);
    return text;
  };

  GoogleIdentity identity{.token_url = optional("token_uri")};
  if (identity.token_url.empty()) identity.token_url = "https://oauth2.googleapis.com/token";
  require_safe(identity.token_url, origin);
  if (const std::string type = required("type"); type == "service_account") {
    identity.kind = GoogleIdentity::Kind::service_account;
    identity.client_email = required("client_email");
    identity.description = excerpt(identity.client_email, 200);
    identity.private_key = required("private_key");
    identity.private_key_id = optional("private_key_id");
  } else if (type == "authorized_user") {
    identity.kind = GoogleIdentity::Kind::user;
    identity.description = "the user who signed in with gcloud";
    identity.client_id = required("client_id");
    identity.client_secret = required("client_secret");
    identity.refresh_token = required("refresh_token");
    identity.quota_project = optional("quota_project_id");
  } else {
    throw Error(ErrorKind::auth, formatted("Millrace cannot use Google credentials of type `{}`", excerpt(type)),
                kNewKey);
  }
  return identity;
}

}  // namespace

GoogleIdentity find_google_identity(const std::string& key_file, const fs::path& workspace,
                                    const ReadVariable& variable) {
  const auto value_of = [&](const char* name, const std::string& otherwise = {}) {
    const std::string value = variable(name).value_or("");
    return value.empty() ? otherwise : value;
  };
  const auto from_file = [&](const std::string& path, const fs::path& start, const std::string& origin) {
    // A message about the path would show the key.
    if (path.contains("private_key") || path.contains("refresh_token") || path.contains("PRIVATE KEY")) {
      throw Error(ErrorKind::auth, formatted("{} holds a key, not the path of one", origin),
                  "save the key in a file, and give its path");
    }
    return identity_in(start / (path.starts_with("~/") ? value_of("HOME") + path.substr(1) : path), origin);
  };

  if (!key_file.empty()) return from_file(key_file, workspace, "`key_file`");
  if (const std::string named = value_of("GOOGLE_APPLICATION_CREDENTIALS"); !named.empty()) {
    return from_file(named, {}, "`GOOGLE_APPLICATION_CREDENTIALS`");
  }
  const fs::path gcloud_file = fs::path(value_of("CLOUDSDK_CONFIG", value_of("HOME") + "/.config/gcloud")) /
                               "application_default_credentials.json";
  if (std::error_code unreadable; fs::exists(gcloud_file, unreadable)) return identity_in(gcloud_file, "gcloud");
  return {.description = "this machine's service account",
          .token_url = formatted("http://{}/computeMetadata/v1/instance/service-accounts/default/token",
                                 value_of("GCE_METADATA_HOST", "metadata.google.internal"))};
}

}  // namespace millrace::http
