#include "app/setup.h"

#include "base/hashing.h"
#include "base/text.h"
#include "http/google_identity.h"
#include "plan/fingerprint.h"

namespace millrace::app {

std::string key_fingerprint(const Workspace& workspace, const DestinationDefinition& destination) {
  if (destination.type != "bigquery" || !destination.unusable.empty()) return {};
  try {
    const http::GoogleIdentity key = http::find_google_identity(setting(destination.settings, "key_file"),
                                                                workspace.folder(), workspace.services().environment);
    const std::vector parts{key.token_url, key.client_email,  key.private_key,   key.private_key_id,
                            key.client_id, key.client_secret, key.refresh_token, key.quota_project};
    return sha256_hex(join(parts, "\n"));
  } catch (const Error&) {
    return {};  // Opening the destination says why.
  }
}

std::string setup_of(const Workspace& workspace, const TransferDefinition& transfer) {
  const Definitions& definitions = workspace.definitions();
  return plan::setup_fingerprint(definitions, transfer) +
         key_fingerprint(workspace, *find_named(definitions.destinations, transfer.destination));
}

}  // namespace millrace::app
