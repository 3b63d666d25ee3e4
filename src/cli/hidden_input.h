#pragma once

#include <termios.h>

#include <optional>
#include <stop_token>
#include <string>

namespace millrace::cli {

// Standard input, which a terminal does not echo for as long as this lives. Of what is too long to be a paste, only
// enough to show that is kept.
class HiddenInput {
 public:
  HiddenInput();
  HiddenInput(const HiddenInput&) = delete;
  HiddenInput& operator=(const HiddenInput&) = delete;
  ~HiddenInput();

  // Waits a moment at most. Blank lines are passed over.
  std::optional<std::string> poll_line();
  [[nodiscard]] bool has_ended() const { return ended_ && pending_.empty(); }

  // One line from a terminal; from anything else, all there is.
  std::string read_entry(const std::stop_token& stop);

 private:
  void take_more();

  std::optional<termios> before_;
  std::string pending_;
  bool ended_ = false;
};

}  // namespace millrace::cli
