#pragma once

#include <chrono>
#include <stop_token>
#include <string>

#include "notify/message.h"

// Each sends one message, once, and says who took it. They throw Error, which holds no secret: bad_data if the receiver
// refuses this message and may take others.
namespace millrace::notify {

inline constexpr std::chrono::seconds kSendTimeout{15};

struct Sending {
  const Message& message;
  const Settings& channel;
  std::string link;  // The server's public address, if it has one.
  Instant now;
  std::stop_token stop;
};

std::string post_to_webhook(const Sending& sending);
std::string send_mail(const Sending& sending);

}  // namespace millrace::notify
