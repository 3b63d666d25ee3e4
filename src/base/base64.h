#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// In the URL-safe alphabet, with no padding.
namespace millrace {

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

// Cannot be guessed.
std::string random_token(std::size_t bytes = 32);

}  // namespace millrace
