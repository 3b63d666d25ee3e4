#include "config/editing/layout.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <optional>
#include <spanstream>
#include <utility>

#include "config/source_text.h"

namespace millrace::config {
namespace {

using Kind = Place::Kind;

constexpr std::string_view kByteOrderMark = "\uFEFF";
constexpr std::string_view kBlanks = " \t\r\n";

std::size_t find_or_end(std::string_view text, std::string_view any_of, std::size_t from) {
  return std::min(text.find_first_of(any_of, from), text.size());
}

// The parser says where things begin. Where they end is worked out here.
class LayoutBuilder final : public YAML::EventHandler {
 public:
  LayoutBuilder(std::string_view text, const SourceText& source) : text_(text), source_(source) {
    for (std::size_t at = line_begin(text, 0); at < text.size(); at = next_line(text, at)) lines_.push_back(at);
  }

  Place take_root() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const bool is_key = !open_.empty() && open_.back().place.kind == Kind::map && !open_.back().key;
    const std::string spelling = source_.null_spelling(static_cast<std::size_t>(mark.pos), is_key);
    if (!spelling.empty()) return OnScalar(mark, {}, anchor, spelling);
    // The mark of a value that is left out is on whatever comes next.
    attach(anchor == YAML::NullAnchor ? Place{.begin = offset(mark), .end = offset(mark)} : word_at(mark));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                const std::string& value) override {
    const std::size_t begin = offset(mark);
    attach({.kind = Kind::scalar, .begin = begin, .end = scalar_end(skip_properties(begin), value), .key = value});
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override { attach(word_at(mark)); }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                       YAML::EmitterStyle::value style) override {
    open(Kind::list, mark, style);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value style) override {
    open(Kind::map, mark, style);
  }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    Place place;
    std::optional<Place> key;  // Read, and waiting for its value.
  };

  [[nodiscard]] char at(std::size_t position) const { return position < text_.size() ? text_[position] : '\0'; }

  // The parser reads a copy with other line breaks, so only its lines and columns carry over.
  [[nodiscard]] std::size_t offset(const YAML::Mark& mark) const {
    const auto line = static_cast<std::size_t>(mark.line);
    return line < lines_.size() ? std::min(lines_[line] + static_cast<std::size_t>(mark.column), text_.size())
                                : text_.size();
  }

  [[nodiscard]] std::size_t word_end(std::size_t position) const {
    return find_or_end(text_, " \t\r\n,[]{}", position);
  }

  [[nodiscard]] Place word_at(const YAML::Mark& mark) const {
    return {.kind = Kind::scalar, .begin = offset(mark), .end = word_end(offset(mark))};
  }

  [[nodiscard]] std::size_t skip_properties(std::size_t position) const {
    while (at(position) == '&' || at(position) == '!') position = skip_filler(text_, word_end(position));
    return position;
  }

  [[nodiscard]] std::size_t quoted_end(std::size_t position) const {
    const char quote = at(position++);
    for (; position < text_.size(); ++position) {
      const bool escapes = quote == '"' ? at(position) == '\\' : at(position) == quote && at(position + 1) == quote;
      if (escapes) {
        ++position;
      } else if (at(position) == quote) {
        return position + 1;
      }
    }
    return text_.size();
  }

  // Without quotes there are no escapes, so the file has the value's characters, and only blanks may differ.
  [[nodiscard]] std::size_t scalar_end(std::size_t position, std::string_view value) const {
    if (at(position) == '"' || at(position) == '\'') return quoted_end(position);
    if (at(position) == '|' || at(position) == '>') position = line_end(text_, position);
    for (const char letter : value) {
      if (!kBlanks.contains(letter))
        position = std::min(text_.find_first_not_of(kBlanks, position), text_.size() - 1) + 1;
    }
    return position;
  }

  void open(Kind kind, const YAML::Mark& mark, YAML::EmitterStyle::value style) {
    const std::size_t content = skip_properties(offset(mark));
    const bool bracketed = style == YAML::EmitterStyle::Flow && at(content) == (kind == Kind::map ? '{' : '[');
    open_.push_back({{.kind = kind, .bracketed = bracketed, .begin = offset(mark), .end = content + 1}});
  }

  void close() {
    Place place = std::move(open_.back().place);
    open_.pop_back();
    if (!place.children.empty()) place.end = place.children.back().end;
    if (place.bracketed) {
      place.end = skip_filler(text_, place.end);
      if (at(place.end) == ',') place.end = skip_filler(text_, place.end + 1);
      place.end = std::min(place.end + 1, text_.size());
    }
    attach(std::move(place));
  }

  void attach(Place place) {
    if (open_.empty()) {
      root_ = std::move(place);
      return;
    }
    auto& [parent, key] = open_.back();
    if (parent.kind == Kind::map && !key) {
      key = std::move(place);
      return;
    }
    if (key) {
      const std::size_t colon = skip_filler(text_, key->end);
      place.key = std::move(key->key);
      place.key_begin = key->begin;
      place.colon_end = at(colon) == ':' ? colon + 1 : key->end;
      if (place.kind == Kind::absent) place.begin = place.end = place.colon_end;
      key.reset();
    }
    parent.children.push_back(std::move(place));
  }

  std::string_view text_;
  const SourceText& source_;
  std::vector<std::size_t> lines_;
  std::vector<Collection> open_;
  Place root_;
};

}  // namespace

Place find_layout(std::string_view text) {
  const SourceText source(text);
  std::ispanstream input(source.for_parser());
  LayoutBuilder builder(text, source);
  YAML::Parser(input).HandleNextDocument(builder);
  return builder.take_root();
}

std::size_t skip_filler(std::string_view text, std::size_t at) {
  while ((at = text.find_first_not_of(kBlanks, at)) != std::string_view::npos && text[at] == '#')
    at = line_end(text, at);
  return std::min(at, text.size());
}

std::size_t line_begin(std::string_view text, std::size_t at) {
  const std::size_t previous = text.substr(0, at).find_last_of("\r\n");
  if (previous != std::string_view::npos) return previous + 1;
  return text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
}

std::size_t line_end(std::string_view text, std::size_t at) {
  return find_or_end(text, "\r\n", at);
}

std::size_t next_line(std::string_view text, std::size_t at) {
  const std::size_t end = line_end(text, at);
  return std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
}

}  // namespace millrace::config
