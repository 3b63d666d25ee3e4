#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

// millrace.yaml as the API sees it.
namespace millrace {

// `server` is a single entry, whose name is empty.
enum class FileSection : std::uint8_t { connections, destinations, table_groups, transfers, notifications, server };

constexpr auto keywords(FileSection /*tag*/) {
  return std::array{"connections", "destinations", "table_groups", "transfers", "notifications", "server"};
}

// Stands for a secret that is written in the file. Sent back in the same place, it keeps that secret.
inline constexpr std::string_view kHiddenSecret = "(hidden)";

struct WrittenEntry {
  FileSection section = FileSection::connections;
  std::string name;
  std::string json;  // No default is filled in and no variable expanded. Every single value is a string or null.
};

struct WrittenDefinitions {
  std::string revision;               // Of the whole file.
  std::vector<WrittenEntry> entries;  // In the file's order. None if it is not YAML.
  Diagnostics diagnostics;
};

struct Edit {
  FileSection section = FileSection::connections;
  std::string name;
  std::optional<std::string> json;  // The whole new entry, as the client sent it. Unset to delete the entry.
  std::string revision;             // Of the reading that this is based on.
  bool dry_run = false;
};

struct EditResult {
  // Only the first three write, and not in a dry run.
  enum class Outcome : std::uint8_t { created, replaced, deleted, not_found, stale, refused };

  Outcome outcome = Outcome::refused;
  std::string revision;     // Of the file as it is now.
  Diagnostics diagnostics;  // Why not, or else the notes and warnings on the resulting file.
};

constexpr auto keywords(EditResult::Outcome /*tag*/) {
  return std::array{"created", "replaced", "deleted", "not_found", "stale", "refused"};
}

}  // namespace millrace
