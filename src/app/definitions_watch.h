#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "app/workspace.h"

namespace millrace::app {

// Follows edits to millrace.yaml, and keeps the last good definitions. It goes by the file's bytes, as an edit need not
// change its size or time. Thread-safe.
class DefinitionsWatch {
 public:
  enum class Change : std::uint8_t { none, loaded, broken };

  // Throws Error(definition) if the file has mistakes.
  DefinitionsWatch(std::filesystem::path folder, Services services);

  // Takes up new contents only when two looks in a row find them: the first half of a file can be valid too.
  Change look();
  Change reload();

  [[nodiscard]] std::shared_ptr<Workspace> workspace() const;
  [[nodiscard]] Diagnostics mistakes() const;

  // Closes the workspace's sources and destinations if nobody has it. Returns whether that freed anything.
  bool close_idle_clients();

 private:
  using Contents = std::optional<std::string>;  // Unset if the file cannot be read.

  [[nodiscard]] Contents read_contents() const;
  Change take_up(const Contents& contents);

  std::filesystem::path folder_;
  Services services_;

  std::mutex reading_;  // Guards the next two.
  Contents taken_up_;
  Contents last_seen_;

  mutable std::mutex mutex_;  // Never held while a file is read.
  std::shared_ptr<Workspace> workspace_;
  Diagnostics mistakes_;
};

}  // namespace millrace::app
