#pragma once

#include <string>

#include "notify/channels.h"

namespace millrace::notify {

// Headers and body in ASCII, in short lines that end in CRLF. Dots are left for the SMTP client to double.
std::string mail_text(const Sending& sending);

}  // namespace millrace::notify
