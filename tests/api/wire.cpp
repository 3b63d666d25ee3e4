#include "wire.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <stdexcept>

#include "base/text.h"

namespace millrace::testing {

Wire::Wire(int port) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(static_cast<std::uint16_t>(port)), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const timeval patience{.tv_sec = 120};
  ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  if (::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    ::close(socket_);
    throw std::runtime_error("nothing listens on the port");
  }
}

Wire::~Wire() {
  ::close(socket_);
}

void Wire::send(std::string_view bytes) const {
  ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

bool Wire::read_more() {
  std::array<char, 65536> buffer{};
  const ssize_t size = ::recv(socket_, buffer.data(), buffer.size(), 0);
  if (size > 0) received_.append(buffer.data(), static_cast<std::size_t>(size));
  return size > 0;
}

const std::string& Wire::read_until(std::string_view text) {
  while (!received_.contains(text) && read_more()) {
  }
  return received_;
}

RawAnswer Wire::answer() {
  while (read_more()) {
  }
  const auto end = received_.find("\r\n\r\n");
  if (end == std::string::npos) return {};
  RawAnswer answer{.status = std::stoi(received_.substr(received_.find(' '))), .body = received_.substr(end + 4)};
  for (const std::string& line : split(received_.substr(0, end), '\n')) {
    const auto colon = line.find(':');
    if (colon != std::string::npos)
      answer.headers.emplace(to_lower(line.substr(0, colon)), trim(line.substr(colon + 1)));
  }
  return answer;
}

}  // namespace millrace::testing
