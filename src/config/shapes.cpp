#include "config/shapes.h"

#include <algorithm>
#include <utility>

#include "base/format.h"

namespace millrace::config {
namespace {

using Kind = Node::Kind;

// Looking for a near miss is slow.
constexpr std::size_t kMostChoicesSearched = 250;

std::string label(const Node& node) {
  return node.key.empty() ? "the file" : ticked_word(node.key);
}

bool holds_entries(const Node& node) {
  return node.kind == Kind::map || node.kind == Kind::nothing;
}

// In {a: x, y}, YAML takes `y` for a key.
bool is_stray_text(const Node& entry) {
  return entry.in_braces && entry.kind == Kind::nothing && entry.text.empty();
}

}  // namespace

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return left.size() == right.size() && to_lower(left) == to_lower(right);
}

std::optional<std::size_t> find_word(std::string_view word, const Words& choices) {
  const auto resembles = [&](const std::string& choice) { return equal_ignoring_case(word, choice); };
  auto found = std::ranges::find(choices, word);
  if (found == choices.end() && std::ranges::count_if(choices, resembles) == 1) {
    found = std::ranges::find_if(choices, resembles);
  }
  if (found == choices.end()) return std::nullopt;
  return static_cast<std::size_t>(found - choices.begin());
}

std::optional<std::string> read_text(const Node& node, Findings& findings) {
  if (node.kind == Kind::text) return node.text;
  if (node.kind == Kind::nothing) {
    findings.error(node.line, label(node) + " lacks a value",
                   "write one or remove it; `null`, `~` and text that starts with `#` or `&` need quotes");
  } else {
    findings.error(
        node.line,
        formatted("{} has {} where a single value belongs", label(node), node.kind == Kind::list ? "a list" : "keys"),
        "write one value, in quotes if it holds brackets or `: `");
  }
  return std::nullopt;
}

std::optional<int> read_integer(const Node& node, int minimum, int maximum, Findings& findings) {
  const auto text = read_text(node, findings);
  if (!text) return std::nullopt;
  const auto number = parse_number<int>(trim(*text));
  if (number && minimum <= *number && *number <= maximum) return number;
  findings.error(node.line, formatted("{} must be a whole number from {} to {}", label(node), minimum, maximum),
                 "write the number alone, with no unit or separator");
  return std::nullopt;
}

std::span<const Node> read_items(const Node& node, Findings& findings) {
  if (node.kind == Kind::list) return node.children;
  if (node.kind == Kind::nothing) return {};
  if (node.text.contains(',')) {
    findings.error(node.line, label(node) + " takes a list, and commas alone do not make one",
                   R"(write `[a, b]`, or `["a, b"]` if the comma is part of one value)");
    return {};
  }
  return {&node, 1};
}

std::span<const Node> read_entries(const Node& node, Findings& findings) {
  if (holds_entries(node)) return node.children;
  const bool is_list = node.kind == Kind::list;
  findings.error(node.line, formatted("{} must hold keys, not {}", label(node), is_list ? "a list" : "plain text"),
                 is_list ? "write `key: value` lines, with no `-` before them"
                         : "write indented `key: value` lines, with a space after each colon");
  return {};
}

std::optional<std::size_t> read_choice(const Node& node, std::string_view noun, const Words& choices,
                                       Findings& findings, std::string_view fallback_fix) {
  const auto word = read_text(node, findings);
  if (!word) return std::nullopt;
  const auto index = find_word(*word, choices).or_else([&] { return find_word(trim(*word), choices); });
  if (index) return index;
  const std::string_view otherwise = fallback_fix.empty() ? "check its spelling" : fallback_fix;
  findings.error(node.line, formatted("unknown {} {}", noun, ticked_word(*word)),
                 choices.size() <= kMostChoicesSearched ? suggest(*word, choices, otherwise) : std::string(otherwise));
  return std::nullopt;
}

Keys::Keys(const Node& node, const Words& known, Findings& findings, const std::map<std::string, std::string>& fixes)
    : node_(node), findings_(findings), understood_(holds_entries(node)) {
  std::vector<const Node*> unknown;
  for (const Node& entry : read_entries(node, findings)) {
    const auto index = find_word(entry.key, known);
    if (!index) {
      unknown.push_back(&entry);
    } else if (const auto [first, is_new] = found_.emplace(known[*index], &entry); !is_new) {
      findings.error(entry.line, formatted("`{}` is already set on line {}", first->first, first->second->line),
                     "remove one of the two");
    }
  }
  for (const Node* entry : unknown) reject(*entry, known, fixes);
}

void Keys::reject(const Node& entry, const Words& known, const std::map<std::string, std::string>& fixes) {
  const std::string message = "unknown key " + ticked_word(entry.key);
  if (entry.key.contains(':')) {
    findings_.error(entry.line, message, "put a space after the colon");
  } else if (is_stray_text(entry)) {
    // Not quoted, since it may be the rest of a password.
    findings_.error(entry.line, label(node_) + " holds text with no key of its own",
                    "inside `{...}`, put a list in `[...]`, and text that holds a comma in quotes");
  } else if (const auto fix = fixes.find(to_lower(entry.key)); fix != fixes.end()) {
    findings_.error(entry.line, message, fix->second);
    return;
  } else {
    findings_.error(entry.line, message, suggest(entry.key, known, "remove it"));
    const auto* meant = closest_choice(entry.key, known);
    if (meant != nullptr && found_.emplace(*meant, &entry).second) return;
  }
  understood_ = false;
}

const Node* Keys::find(std::string_view key) const {
  const auto found = found_.find(key);
  return found == found_.end() ? nullptr : found->second;
}

const Node* Keys::require(std::string_view key, std::string fix) const {
  const Node* found = find(key);
  if (found == nullptr && understood_) {
    findings_.error(node_.line, formatted("{} needs `{}`", label(node_), key), std::move(fix));
  }
  return found;
}

std::optional<std::size_t> read_deciding_key(const Node& node, const std::string& key, const Words& choices,
                                             Findings& findings) {
  const auto entries = read_entries(node, findings);
  auto entry = std::ranges::find_if(entries, [&](const Node& each) { return equal_ignoring_case(each.key, key); });
  if (entry == entries.end()) {
    // Keys reports the slip, once the other keys are known.
    entry = std::ranges::find_if(entries, [&](const Node& each) { return closest_choice(each.key, {key}) != nullptr; });
  }
  if (entry != entries.end()) return read_choice(*entry, key, choices, findings, "use one of: " + join(choices, ", "));
  if (holds_entries(node)) {
    findings.error(node.line, formatted("{} needs `{}`", label(node), key),
                   formatted("add `{}:` below it, indented, with one of: {}", key, join(choices, ", ")));
  }
  return std::nullopt;
}

}  // namespace millrace::config
