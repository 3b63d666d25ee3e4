#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// For replies too large to build as a tree.
namespace millrace::sandbox {

// A JSON string, in quotes, with everything beyond ASCII as \u escapes.
std::string json_string(std::string_view text);

// `scaled` / 10^`decimals`, with no trailing zeros: (4130, 2) gives 41.3. It must not be negative.
void append_fixed(std::string& out, std::int64_t scaled, int decimals);

}  // namespace millrace::sandbox
