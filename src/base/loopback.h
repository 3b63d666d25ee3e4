#pragma once

#include <string>

namespace millrace {

// For a host in lower case and in its usual spelling. An IPv6 address may have its brackets.
bool is_loopback(const std::string& host);

}  // namespace millrace
