#pragma once

#include <string>

namespace millrace::config {

// The scheme, host and port of an address that credentials may be sent to, in one spelling.
// Throws Error(definition), with a cause that completes "the address ..." and never repeats the text.
std::string parse_base_url(const std::string& text);

}  // namespace millrace::config
