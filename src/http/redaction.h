#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace millrace::http {

// The start of a server's words, for a message. Secrets are left out, and so are long pieces of them, since a server
// may shorten or escape what it repeats.
std::string redact(std::string_view text, const std::vector<std::string>& secrets);

// Takes whole secrets out of a reply, so that none reaches a row. Those short enough to occur in data by chance stay.
void scrub(std::string& body, const std::vector<std::string>& secrets);

}  // namespace millrace::http
