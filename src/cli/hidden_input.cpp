#include "cli/hidden_input.h"

#include <poll.h>
#include <unistd.h>

#include <array>

#include "app/pasted_text.h"
#include "base/text.h"

namespace millrace::cli {

HiddenInput::HiddenInput() {
  termios modes{};
  if (tcgetattr(STDIN_FILENO, &modes) != 0) return;
  before_ = modes;
  modes.c_lflag = (modes.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
  tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

HiddenInput::~HiddenInput() {
  // What is left of a paste is dropped, or the shell would show it and run it.
  if (before_) tcsetattr(STDIN_FILENO, TCSAFLUSH, &*before_);
}

void HiddenInput::take_more() {
  constexpr int kPollMilliseconds = 100;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  if (ended_ || poll(&input, 1, kPollMilliseconds) <= 0) return;
  std::array<char, 4096> bytes{};
  const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
  if (count > 0) pending_.append(bytes.data(), static_cast<std::size_t>(count));
  ended_ = count <= 0 || pending_.size() > app::kLongestPaste;
}

std::optional<std::string> HiddenInput::poll_line() {
  if (!pending_.contains('\n')) take_more();
  if (!ended_ && !pending_.contains('\n')) return std::nullopt;
  std::string line = pending_.substr(0, pending_.find('\n'));
  pending_.erase(0, line.size() + 1);
  return trim(line).empty() ? std::nullopt : std::optional(std::move(line));
}

std::string HiddenInput::read_entry(const std::stop_token& stop) {
  while (!ended_ && !(before_ && pending_.contains('\n') && !trim(pending_).empty())) {
    throw_if_stopped(stop);
    take_more();
  }
  return std::exchange(pending_, {});
}

}  // namespace millrace::cli
