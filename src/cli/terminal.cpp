#include "cli/terminal.h"

#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <thread>

#include "base/text.h"

namespace millrace::cli {

std::stop_token stop_on_interrupt() {
  static const std::stop_token token = [] {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::stop_source source;
    std::thread([signals, source]() mutable {
      constexpr int kShellSignalBase = 128;
      int signal = 0;
      sigwait(&signals, &signal);
      source.request_stop();
      sigwait(&signals, &signal);
      _exit(kShellSignalBase + signal);
    }).detach();
    return source.get_token();
  }();
  return token;
}

bool can_ask_user() {
  return isatty(STDIN_FILENO) == 1;
}

bool ask_user(const std::string& question, const std::stop_token& stop) {
  constexpr int kPollMilliseconds = 100;
  std::cerr << question << " [y/N] ";
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  while (poll(&input, 1, kPollMilliseconds) == 0) {
    if (stop.stop_requested()) return false;
  }
  std::string answer;
  std::getline(std::cin, answer);
  answer = to_lower(trim(answer));
  return answer == "y" || answer == "yes";
}

}  // namespace millrace::cli
