#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/findings.h"

namespace millrace::config {

// A YAML value, with aliases and merge keys spelled out. Scalars are never anything but text.
struct Node {
  enum class Kind : std::uint8_t { nothing, text, list, map };

  Kind kind = Kind::nothing;
  bool in_braces = false;  // An entry of a map that is written {like: this}.
  int line = 0;            // Of its key, if it has one.
  std::string key;         // An item of a list has the list's key.
  std::string text;        // For nothing, how it was spelled: `null`, `~` or not at all.
  std::vector<Node> children;
};

// Empty if the file has no structure that could be trusted, which `findings` then explains.
std::optional<Node> parse_document(std::string_view bytes, Findings& findings);

}  // namespace millrace::config
