#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "app/authorisation.h"

// What people paste, less the blanks and quotes that come with it. Mistakes are thrown as Error(definition), which
// never repeats the text.
namespace millrace::app {

inline constexpr std::size_t kLongestPaste = std::size_t{16} * 1024;

// It may start with "Bearer".
std::string read_pasted_token(std::string_view text);

// The address that the browser was sent back to, or only its code. `state` is that of the sign-in under way.
Callback read_pasted_callback(std::string_view text, const std::string& state);

}  // namespace millrace::app
