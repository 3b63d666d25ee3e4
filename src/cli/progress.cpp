#include "cli/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <indicators/progress_bar.hpp>
#include <iostream>

#include "base/format.h"

namespace millrace::cli {
namespace {

constexpr std::chrono::milliseconds kBarInterval(100);
constexpr std::chrono::milliseconds kLineInterval(10'000);
constexpr std::size_t kBarWidth = 20;
constexpr std::size_t kLongestName = 16;

// A line that wraps cannot be drawn over, so a narrow terminal gets plain lines.
bool has_room_for_bar() {
  constexpr int kColumnsNeeded = 80;
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && (size.ws_col == 0 || size.ws_col >= kColumnsNeeded);
}

std::unique_ptr<indicators::ProgressBar> make_bar(const std::string& transfer) {
  namespace option = indicators::option;
  return std::make_unique<indicators::ProgressBar>(
      option::BarWidth{kBarWidth}, option::PrefixText{excerpt(transfer, kLongestName) + " "}, option::Fill{"="},
      option::Lead{">"}, option::ShowPercentage{true}, option::Stream{std::cerr});
}

}  // namespace

Progress::Progress()
    : on_terminal_(has_room_for_bar()),
      next_update_(std::chrono::steady_clock::now() + (on_terminal_ ? std::chrono::milliseconds() : kLineInterval)) {}

Progress::~Progress() {
  clear();
}

void Progress::update(const std::string& transfer, const std::vector<engine::TableProgress>& tables) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_update_) return;
  next_update_ = now + (on_terminal_ ? kBarInterval : kLineInterval);

  engine::TableProgress total;
  for (const auto& table : tables) {
    total.pieces += table.pieces;
    total.pieces_done += table.pieces_done;
    total.rows_fetched += table.rows_fetched;
  }
  // The last percent is the load, and at 100 the bar would end its line.
  const auto percent = static_cast<std::size_t>(99L * total.pieces_done / std::max(total.pieces, 1));
  const std::string rows = count_of(total.rows_fetched, "row") + (total.pieces_done < total.pieces ? "" : ", loading");
  if (!on_terminal_) {
    std::cerr << formatted("{}: {}% {}\n", printable(transfer), percent, rows);
    return;
  }
  if (!bar_) bar_ = make_bar(transfer);
  bar_->set_option(indicators::option::PostfixText{rows});
  bar_->set_progress(percent);
}

void Progress::announce(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  std::cerr << printable(message) + "\n";
}

void Progress::clear() {
  const std::scoped_lock lock(mutex_);
  erase_bar();
}

void Progress::erase_bar() {
  if (bar_) std::cerr << "\r\033[K";
  bar_.reset();
}

}  // namespace millrace::cli
