#pragma once

#include <filesystem>
#include <memory>

#include "model/credential_store.h"

namespace millrace::state {

std::unique_ptr<CredentialStore> open_credential_store(const std::filesystem::path& folder);

}  // namespace millrace::state
