#pragma once

#include <string_view>

namespace millrace {

// Begins the message of an account's error that is the warehouse's doing, and not the platform's.
inline constexpr std::string_view kLoadFailure = "cannot load: ";

}  // namespace millrace
