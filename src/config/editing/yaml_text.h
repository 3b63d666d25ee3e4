#pragma once

#include <cstddef>
#include <string>

#include "config/document.h"

// Writes values so that Millrace, and any other reader of YAML, gets the same text back.
namespace millrace::config {

// On one line, with brackets. Empty for nothing.
std::string inline_text(const Node& node);
// `key: value`, in that form.
std::string inline_entry(const Node& entry);

// How a file lays out its blocks.
struct BlockStyle {
  std::string line_break = "\n";
  std::size_t indent = 2;

  // Whole lines, for an entry whose key is in that column.
  [[nodiscard]] std::string entry(const Node& entry, std::size_t column) const;
  // The lines under that key.
  [[nodiscard]] std::string body(const Node& node, std::size_t column) const;
};

// Whether it reads best on the line of its key.
bool fits_on_one_line(const Node& node);

}  // namespace millrace::config
