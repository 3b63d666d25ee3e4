#include "cli/browser_sign_in.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iostream>

#include "app/pasted_text.h"
#include "base/format.h"
#include "base/text.h"
#include "cli/hidden_input.h"
#include "cli/messages.h"
#include "cli/redirect_listener.h"
#include "cli/terminal.h"

namespace millrace::cli {
namespace {

// If it fails, the address is on the screen.
void open_browser(std::string url) {
  std::string program = "xdg-open";
  const std::array<char*, 3> arguments{program.data(), url.data(), nullptr};
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  // The browser outlives us, so it gets neither our port, nor our Ctrl-C, nor our blocked signals.
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID);
  posix_spawnp(nullptr, program.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
}

class BrowserSignIn {
 public:
  BrowserSignIn(app::Workspace& workspace, const std::string& connection, const BrowserOptions& options,
                const std::stop_token& stop)
      : workspace_(workspace),
        stop_(stop),
        only_pasted_(options.paste || !options.redirect_uri.empty()),
        deadline_(workspace.clock().now() + std::chrono::seconds(options.timeout_seconds)) {
    redirect_uri_ = choose_redirect_uri(connection, options);
    authorisation_ = app::begin_authorisation(workspace, connection, redirect_uri_);
    if (listener_) listener_->start([this](const app::Callback& callback) { return answer(callback); });
    if (only_pasted_ || can_ask_user()) input_.emplace();
    instruct();
    if (!options.paste && has_desktop()) open_browser(authorisation_.url);
  }

  app::Connected wait() {
    while (workspace_.clock().now() < deadline_ && !stop_.stop_requested() && !has_input_ended()) {
      if (auto connected = app::outcome_of(workspace_, authorisation_)) return *std::move(connected);
      take_paste();
    }
    listener_.reset();  // An answer that came at the last moment still counts.
    if (auto connected = app::outcome_of(workspace_, authorisation_)) return *std::move(connected);
    throw_if_stopped(stop_);
    throw Error(ErrorKind::auth,
                has_input_ended() ? "no address or code was given" : "the sign-in was not finished in time",
                formatted("try again; if the platform showed an error, check that the app allows the redirect URI {}",
                          redirect_uri_));
  }

 private:
  std::string choose_redirect_uri(const std::string& connection, const BrowserOptions& options) {
    if (!options.redirect_uri.empty()) return options.redirect_uri;
    if (const auto at_server = app::public_redirect_uri(workspace_); at_server && !options.port) return *at_server;
    const int port = options.port.value_or(kUsualRedirectPort);
    return app::loopback_redirect_uri(workspace_, connection, only_pasted_ ? port : listener_.emplace(port).port());
  }

  [[nodiscard]] bool has_desktop() const {
    const auto& environment = workspace_.services().environment;
    return can_ask_user() && (environment("DISPLAY") || environment("WAYLAND_DISPLAY"));
  }

  [[nodiscard]] bool has_input_ended() const { return only_pasted_ && input_->has_ended(); }

  void instruct() const {
    std::string text = formatted("Sign in at this address:\n\n  {}\n\nThe browser then returns to {}.\n",
                                 printable(authorisation_.url), printable(redirect_uri_));
    text += input_ ? "If that page does not load, paste its address here. It will not be shown.\n"
                   : "Waiting for it. To read a token from standard input instead, use `--token`.\n";
    std::cerr << text;
  }

  std::optional<std::string> answer(const app::Callback& callback) {
    if (callback.state != authorisation_.state) return std::nullopt;
    return app::finish_authorisation(workspace_, callback, stop_).for_browser;
  }

  void take_paste() {
    if (!input_ || input_->has_ended()) return workspace_.clock().sleep_for(std::chrono::milliseconds(50), {});
    const auto line = input_->poll_line();
    if (!line) return;
    try {
      const auto end =
          app::finish_authorisation(workspace_, app::read_pasted_callback(*line, authorisation_.state), stop_);
      if (end.connection.empty()) print_diagnostic(std::cerr, *end.failure);
    } catch (const Error& slip) {
      print_diagnostic(std::cerr, to_diagnostic(slip));
    }
  }

  app::Workspace& workspace_;
  std::stop_token stop_;
  bool only_pasted_;
  Instant deadline_;
  std::string redirect_uri_;
  app::Authorisation authorisation_;
  std::optional<HiddenInput> input_;
  std::optional<RedirectListener> listener_;  // Last, so that its threads end before what they use.
};

}  // namespace

app::Connected sign_in_with_browser(app::Workspace& workspace, const std::string& connection,
                                    const BrowserOptions& options, const std::stop_token& stop) {
  return BrowserSignIn(workspace, connection, options, stop).wait();
}

}  // namespace millrace::cli
