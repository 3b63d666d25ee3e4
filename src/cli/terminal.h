#pragma once

#include <stop_token>
#include <string>

namespace millrace::cli {

// From now on, Ctrl-C or SIGTERM requests a stop through the token, and a second one ends the process.
// Call it before starting any thread.
std::stop_token stop_on_interrupt();

bool can_ask_user();
// True only for "y" or "yes".
bool ask_user(const std::string& question, const std::stop_token& stop);

}  // namespace millrace::cli
