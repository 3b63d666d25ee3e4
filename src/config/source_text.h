#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostic.h"

namespace millrace::config {

// The file as typed, for what the YAML parser cannot tell. No message quotes it, since any line may hold a credential.
class SourceText {
 public:
  explicit SourceText(std::string_view bytes);

  [[nodiscard]] std::string_view for_parser() const { return bytes_; }

  // The first byte that is not UTF-8, or is a control character.
  [[nodiscard]] std::optional<Diagnostic> find_bad_character() const;

  // How the null that the parser saw at `position` was written. Empty if nothing was.
  [[nodiscard]] std::string null_spelling(std::size_t position, bool is_key) const;

  // The likely cause of a parser's complaint, which lies on one of the lines from `first_line` to `last_line`.
  [[nodiscard]] Diagnostic explain(std::string_view complaint, int first_line, int last_line) const;

 private:
  // Empty for UTF-16, which only the parser decodes.
  [[nodiscard]] std::string_view text() const { return is_utf16_ ? std::string_view() : bytes_; }

  std::string bytes_;
  bool is_utf16_;
};

// A word processor's spaces and quotes in unquoted text, which YAML takes for letters.
std::optional<Diagnostic> find_typographic_slip(std::string_view unquoted, int line);

}  // namespace millrace::config
