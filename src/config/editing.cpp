#include "config/editing.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "config/editing/nodes.h"
#include "config/editing/refusal.h"
#include "config/editing/rewrite.h"
#include "config/editing/secrets.h"
#include "config/section.h"
#include "config/size_limits.h"

namespace millrace::config {
namespace {

using Kind = Node::Kind;
using Outcome = EditResult::Outcome;

// As the file spells it.
std::string section_key(const Node& root, FileSection section) {
  const auto found = std::ranges::find_if(
      root.children, [&](const Node& each) { return equal_ignoring_case(each.key, name_of(section)); });
  return found == root.children.end() ? std::string(name_of(section)) : found->key;
}

// Sets or, without a value, removes an entry.
void put(Node& map, const std::string& key, std::optional<Node> value) {
  if (map.kind != Kind::map && map.kind != Kind::nothing) {
    refuse("the file has a list or plain text where this entry belongs", kByHand);
  }
  map.kind = Kind::map;
  const auto old = std::ranges::find(map.children, key, &Node::key);
  if (!value) {
    map.children.erase(old);
    return;
  }
  value->key = key;
  (old == map.children.end() ? map.children.emplace_back() : *old) = std::move(*value);
}

// A section with no entries is the same whether it is written `{}` or left blank.
Node without_empty_sections(Node root) {
  std::erase_if(root.children,
                [](const Node& section) { return section.kind != Kind::text && section.children.empty(); });
  root.kind = Kind::map;
  return root;
}

class Editor {
 public:
  Editor(std::string_view yaml, const Node& root, const Edit& edit)
      : yaml_(yaml), root_(root), edit_(edit), section_key_(section_key(root, edit.section)) {}

  // Null if there is none.
  [[nodiscard]] const Node* old_entry() const {
    const Node* section = find_entry(&root_, section_key_);
    return is_whole_section() ? section : find_entry(section, edit_.name);
  }

  // Comments inside the entry are kept where they can be. They cannot if the entry refers to its own anchors.
  [[nodiscard]] std::string with_entry(std::optional<Node> entry) const {
    const Node wanted = wanted_root(std::move(entry));
    const std::size_t depth = is_whole_section() ? 1 : 2;
    for (const std::size_t deepest : {kDeepestNesting, depth}) {
      auto text = rewrite(yaml_, root_, wanted, {.entry = depth, .deepest = deepest});
      if (text && (text->size() > kLargestFile || holds(*text, wanted))) return std::move(*text);
    }
    throw Error(
        ErrorKind::definition,
        "this entry cannot be changed without changing others: it shares values with them through a YAML anchor "
        "(`&name`), or is written in a rare form",
        kByHand);
  }

 private:
  [[nodiscard]] bool is_whole_section() const { return edit_.section == FileSection::server; }

  [[nodiscard]] Node wanted_root(std::optional<Node> entry) const {
    if (!is_whole_section()) {
      const Node* old = find_entry(&root_, section_key_);
      Node section = old == nullptr ? Node() : *old;
      put(section, edit_.name, std::move(entry));
      entry = std::move(section);
    }
    Node root = root_;
    put(root, section_key_, std::move(entry));
    return root;
  }

  // The last guard: the entry reads as it was sent, and all else as before.
  static bool holds(std::string_view text, const Node& wanted) {
    Findings findings;
    auto root = parse_as_written(text, findings);
    return root && same_value(without_empty_sections(std::move(*root)), without_empty_sections(wanted));
  }

  std::string_view yaml_;
  const Node& root_;
  const Edit& edit_;
  std::string section_key_;
};

Node read_sent_entry(const Edit& edit) {
  if (edit.section != FileSection::server && (!is_entry_name(edit.name) || edit.name == "<<")) {
    refuse(ticked_word(edit.name) + " cannot be a name",
           formatted("use 1 to {} bytes of printable text", kLongestEntryName));
  }
  Node entry = parse_json(edit.json.value_or(""));
  if (entry.kind != Kind::map) refuse("the entry is not a JSON object", "send `{...}`");
  entry.key = edit.name;
  return entry;
}

EditedText edited(std::string_view yaml, const Edit& edit, const Context& context, bool has_stored_credentials) {
  if (yaml.starts_with("\xFF\xFE") || yaml.starts_with("\xFE\xFF")) {
    refuse("a file in UTF-16 can be read but not edited", "save millrace.yaml as UTF-8");
  }
  Findings findings;
  const auto root = parse_as_written(yaml, findings);
  if (!root || findings.error_count() > 0) return {.diagnostics = findings.by_line()};
  const Editor editor(yaml, *root, edit);
  const Node* old = editor.old_entry();
  if (!edit.json && old == nullptr) {
    return {.outcome = Outcome::not_found,
            .diagnostics = {
                {.message = formatted("`{}` has no such entry", name_of(edit.section)), .fix = "check the name"}}};
  }

  std::optional<Node> entry;
  bool holds_secret = false;
  if (edit.json) {
    const SecretKeeper keeper(context, has_errors(read_definitions(yaml, context).diagnostics));
    entry = keeper.admit(edit.section, read_sent_entry(edit), old, has_stored_credentials);
    holds_secret = !same_value(SecretKeeper(context, false).hide(edit.section, *entry), *entry);
  }
  std::string text = editor.with_entry(std::move(entry));
  Reading reading = read_definitions(text, context);
  if (has_errors(reading.diagnostics)) return {.diagnostics = std::move(reading.diagnostics)};
  // These stop only what they concern, and the API could do nothing about a variable that is not set.
  for (Diagnostic& finding : check_readiness(reading.definitions)) {
    finding.severity = Severity::warning;
    reading.diagnostics.push_back(std::move(finding));
  }
  const Outcome outcome = !edit.json ? Outcome::deleted : old == nullptr ? Outcome::created : Outcome::replaced;
  return {.outcome = outcome,
          .yaml = std::move(text),
          .diagnostics = std::move(reading.diagnostics),
          .holds_secret = holds_secret};
}

}  // namespace

WrittenDefinitions read_written(std::string_view yaml, const Context& context) {
  WrittenDefinitions written{.diagnostics = read_definitions(yaml, context).diagnostics};
  Findings findings;
  const auto root = parse_as_written(yaml, findings);
  if (!root || root->kind != Kind::map) return written;
  const SecretKeeper keeper(context, has_errors(written.diagnostics));
  for (const Node& node : root->children) {
    const auto section = parse_keyword<FileSection>(node.key);
    if (section == FileSection::server) {
      if (node.kind != Kind::nothing)
        written.entries.push_back({*section, "", to_json_text(keeper.hide(*section, node))});
    } else if (section && node.kind == Kind::map) {
      for (const Node& entry : node.children) {
        // A key with nothing under it may be a credential that has run into its own key.
        if (entry.kind != Kind::nothing)
          written.entries.push_back({*section, entry.key, to_json_text(keeper.hide(*section, entry))});
      }
    }
  }
  return written;
}

EditedText apply_edit(std::string_view yaml, const Edit& edit, const Context& context, bool has_stored_credentials) {
  try {
    return edited(yaml, edit, context, has_stored_credentials);
  } catch (const Error& error) {
    return {.diagnostics = {to_diagnostic(error)}};
  }
}

}  // namespace millrace::config
