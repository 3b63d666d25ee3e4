#include "config/editing/yaml_text.h"

#include <re2/re2.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "base/text.h"

namespace millrace::config {
namespace {

using Kind = Node::Kind;

std::string scalar_text(const std::string& text) {
  static const RE2 plain(R"(0|[1-9]\d{0,8}|(\d+ |\d+d_)?[A-Za-z_][\w./@-]*( [\w.:/-]*\w)*|https?://[\w.:/-]*\w)");
  static const RE2 keyword("(?i)null|y|n|yes|no|on|off|(?-i:True|TRUE|False|FALSE)");
  if (RE2::FullMatch(text, plain) && !RE2::FullMatch(text, keyword)) return text;
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

}  // namespace

std::string inline_text(const Node& node) {
  if (node.kind == Kind::nothing) return {};
  if (node.kind == Kind::text) return scalar_text(node.text);
  const bool is_map = node.kind == Kind::map;
  std::vector<std::string> parts;
  for (const Node& child : node.children) parts.push_back(is_map ? inline_entry(child) : inline_text(child));
  return (is_map ? "{" : "[") + join(parts, ", ") + (is_map ? "}" : "]");
}

std::string inline_entry(const Node& entry) {
  return scalar_text(entry.key) + ": " + inline_text(entry);
}

bool fits_on_one_line(const Node& node) {
  const auto is_text = [](const Node& item) { return item.kind == Kind::text; };
  return node.children.empty() || (node.kind == Kind::list && std::ranges::all_of(node.children, is_text));
}

std::string BlockStyle::entry(const Node& entry, std::size_t column) const {
  const std::string margin(column, ' ');
  if (fits_on_one_line(entry)) return margin + std::string(trim(inline_entry(entry))) + line_break;
  return margin + scalar_text(entry.key) + ":" + line_break + body(entry, column);
}

std::string BlockStyle::body(const Node& node, std::size_t column) const {
  std::string lines;
  for (const Node& child : node.children) {
    lines += node.kind == Kind::map ? entry(child, column + indent)
                                    : std::string(column + indent, ' ') + "- " + inline_text(child) + line_break;
  }
  return lines;
}

}  // namespace millrace::config
