#pragma once

#include <string>
#include <string_view>

namespace millrace::postgres {

// PostgreSQL silently cuts names to this many bytes.
inline constexpr std::size_t kLongestStoredName = 63;

// The name itself if it fits. Otherwise its start and its end, around a hash of the whole. Stored tables depend on
// this.
std::string stored_name(std::string_view name);

// The stored name, quoted.
std::string identifier(std::string_view name);

// PostgreSQL's text cannot hold NUL, so each becomes U+FFFD.
std::string without_nul(std::string_view text);

std::string literal(std::string_view text);

}  // namespace millrace::postgres
