#pragma once

#include <string_view>
#include <vector>

#include "base/format.h"
#include "config/shapes.h"
#include "config/size_limits.h"

namespace millrace::config {

inline bool is_entry_name(std::string_view name) {
  return !trim(name).empty() && name.size() <= kLongestEntryName && printable(name) == name;
}

// The entries under a top-level key. Those with mistakes are here too, so that naming one is no second mistake.
template <typename Entry>
struct Section {
  Words names;
  std::vector<Entry> entries;
  bool complete = true;  // False if a mistake may hide some entries.

  // Null if `reference` names no entry.
  const Entry* read_reference(const Node& reference, std::string_view noun, Findings& findings) const {
    if (!complete && !find_word(reference.text, names)) return nullptr;
    const auto index = read_choice(reference, noun, names, findings, formatted("define that {} first", noun));
    return index ? &entries[*index] : nullptr;
  }
};

template <typename Entry>
Section<Entry> read_section(const Keys& top_level, std::string_view key, Findings& findings, const auto& read_entry) {
  const Node* node = top_level.find(key);
  if (node == nullptr) return {.complete = top_level.understood()};
  const auto errors = findings.error_count();
  const auto entries = read_entries(*node, findings);
  Section<Entry> section{.complete = top_level.understood() && findings.error_count() == errors};
  for (const Node& entry : entries) {
    if (!is_entry_name(entry.key)) {
      findings.error(entry.line, ticked_word(entry.key) + " cannot be a name",
                     formatted("use 1 to {} bytes of printable text", kLongestEntryName));
    }
    section.names.push_back(entry.key);
    section.entries.push_back(read_entry(entry));
  }
  return section;
}

}  // namespace millrace::config
