#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace millrace::config {

// Where a value stands in the file, in bytes. Unlike a Node, it is as typed: no alias or merge key is followed.
struct Place {
  enum class Kind : std::uint8_t { absent, scalar, list, map };  // An alias is a scalar.

  Kind kind = Kind::absent;
  bool bracketed = false;
  std::size_t begin = 0;  // With its anchor and tag.
  std::size_t end = 0;
  // For an entry of a map.
  std::string key;
  std::size_t key_begin = 0;
  std::size_t colon_end = 0;  // The end of the key, if it has no colon.
  std::vector<Place> children;
};

// The text is UTF-8 that `parse_document` has accepted.
Place find_layout(std::string_view text);

// The first position from `at` that is not in a blank, a line break or a comment.
std::size_t skip_filler(std::string_view text, std::size_t at);

// Lines end in LF, CRLF or CR. The first starts after any byte order mark.
std::size_t line_begin(std::string_view text, std::size_t at);
std::size_t line_end(std::string_view text, std::size_t at);
std::size_t next_line(std::string_view text, std::size_t at);

}  // namespace millrace::config
