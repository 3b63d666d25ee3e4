#pragma once

#include <filesystem>
#include <memory>

#include "model/pass_store.h"

namespace millrace::state {

std::unique_ptr<PassStore> open_pass_store(const std::filesystem::path& folder);

}  // namespace millrace::state
