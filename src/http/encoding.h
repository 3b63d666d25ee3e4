#pragma once

#include <string>
#include <string_view>

#include "base/dates.h"
#include "http/transport.h"

namespace millrace::http {

std::string percent_encode(std::string_view text);
std::string percent_decode(std::string_view text);

// "a=1&b=2", for a query or a form.
std::string form_encode(const Pairs& parameters);

// The wait that a Retry-After header asks for, in either of its forms. Zero if it asks for none.
Duration retry_after(const Response& response, Instant now);

// A count of seconds from outside, as a wait between zero and a day.
Duration stated_wait(double seconds);

}  // namespace millrace::http
