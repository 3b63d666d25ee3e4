#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "app/workspace.h"
#include "cli/progress.h"

namespace millrace::cli {

enum class Exit : std::uint8_t { success = 0, failed = 1, wrong_usage = 2, partial_success = 3 };

Exit exit_for(const Error& error);
// For a command that did several things.
Exit combine(const std::vector<Exit>& exits);

struct GlobalOptions {
  std::optional<std::filesystem::path> folder;
  std::optional<Instant> now;
  bool json = false;
};

// What one command works with.
class Session {
 public:
  explicit Session(GlobalOptions options) : options_(std::move(options)), clock_(options_.now) {}

  [[nodiscard]] bool wants_json() const { return options_.json; }
  [[nodiscard]] std::filesystem::path folder() const { return options_.folder.value_or("."); }
  // For a command that would otherwise not use the current folder.
  void default_folder_to(const std::filesystem::path& folder) { options_.folder = options_.folder.value_or(folder); }
  Clock& clock() { return clock_; }
  Progress& progress() { return progress_; }

  app::Workspace& unchecked_workspace();
  // If millrace.yaml has mistakes, this throws Error(definition), and `fail` prints them.
  app::Workspace& workspace();

  // Prints what ended the command, and with `--json` gives it on standard output too.
  Exit fail(const Error& error);

 private:
  GlobalOptions options_;
  SystemClock clock_;
  Progress progress_;
  std::unique_ptr<app::Workspace> workspace_;
  Diagnostics mistakes_;
};

}  // namespace millrace::cli
