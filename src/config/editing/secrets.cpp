#include "config/editing/secrets.h"

#include <re2/re2.h>

#include <algorithm>
#include <ranges>

#include "base/format.h"
#include "config/channel.h"
#include "config/editing/nodes.h"
#include "config/editing/refusal.h"

namespace millrace::config {
namespace {

using Kind = Node::Kind;
using Specs = std::vector<SettingSpec>;

constexpr std::string_view kVariableOpening = "${";

bool holds_credentials(FileSection section) {
  return section == FileSection::connections || section == FileSection::destinations ||
         section == FileSection::notifications;
}

// The values under a key, in any letter case, as the reader would match it.
Words texts_of(const Node* entry, std::string_view key) {
  Words texts;
  if (entry == nullptr) return texts;
  for (const Node& child : entry->children) {
    if (equal_ignoring_case(child.key, key)) texts.push_back(to_json_text(child));
  }
  return texts;
}

// Every key that the entry may have. Only those common to its section, if its platform or type is unknown.
Specs specs_of(FileSection section, const Node& entry, const Context& context) {
  const std::string deciding_key = section == FileSection::connections ? "platform" : "type";
  const auto is = [&](std::string_view id) {
    return std::ranges::any_of(entry.children, [&](const Node& child) {
      return equal_ignoring_case(child.key, deciding_key) && equal_ignoring_case(trim(child.text), id);
    });
  };
  Specs specs{{.name = deciding_key, .names_host = true}};
  if (section == FileSection::connections) {
    for (const Platform* platform : context.platforms) {
      if (is(platform->info().id)) specs.append_range(platform->info().connection_settings);
    }
  } else if (section == FileSection::destinations) {
    specs.push_back({.name = "timezone"});
    for (const DestinationType& type : context.destination_types) {
      if (is(type.id)) specs.append_range(type.settings);
    }
  } else {
    specs.append_range(Specs{{.name = "events"}, {.name = "transfers"}});
    for (const ChannelType type : {ChannelType::webhook, ChannelType::smtp}) {
      if (is(name_of(type))) specs.append_range(channel_settings(type));
    }
  }
  return specs;
}

const SettingSpec* find_spec(const Specs& specs, std::string_view key) {
  const auto found =
      std::ranges::find_if(specs, [&](const SettingSpec& spec) { return equal_ignoring_case(spec.name, key); });
  return found == specs.end() ? nullptr : &*found;
}

bool names_host(const SettingSpec& spec) {
  return spec.names_host || spec.type == SettingType::url;
}

bool any_text(const Node& node, const auto& test) {
  return test(node.text) ||
         std::ranges::any_of(node.children, [&](const Node& child) { return any_text(child, test); });
}

void conceal(Node& node) {
  static const RE2 variable(R"(\$\{[A-Za-z_]\w*\})");
  if (node.kind == Kind::nothing || RE2::FullMatch(node.text, variable)) return;
  node = {.kind = Kind::text, .key = node.key, .text = std::string(kHiddenSecret)};
}

// An open setting that has taken in a secret: by a slip of indentation, a missing comma or a paste in the wrong place.
bool may_have_swallowed_a_secret(const Node& setting) {
  static const RE2 suspect(R"(\s\w+:\S|://.*[@?]|://[^/]*/.|^\s*\{)");
  const auto is_map = [](const Node& node) { return node.kind == Kind::map; };
  return is_map(setting) || std::ranges::any_of(setting.children, is_map) ||
         any_text(setting, [](const std::string& text) { return RE2::PartialMatch(text, suspect); });
}

// `token:abc` with no space, or the rest of a password that holds a comma.
bool may_be_a_secret_itself(const Node& entry) {
  return entry.key.find_first_of(":=") != std::string::npos || (entry.in_braces && entry.kind == Kind::nothing);
}

// `shown` is what the client was given for `old`. Either may be null.
void restore(Node& node, const Node* shown, const Node* old) {
  if (node.text == kHiddenSecret && shown != nullptr && shown->text == kHiddenSecret) {
    node = *old;
    return;
  }
  if (node.text == kHiddenSecret) {
    refuse(formatted("{} is `{}`, but no secret was there to keep", ticked_word(node.key), kHiddenSecret),
           "send the value itself");
  }
  if (node.kind != Kind::map) return;
  for (Node& child : node.children) restore(child, find_entry(shown, child.key), find_entry(old, child.key));
}

bool holds_variable(const Node& node) {
  return node.key.contains(kVariableOpening) || node.text.contains(kVariableOpening) ||
         std::ranges::any_of(node.children, holds_variable);
}

// `places` are what stood there before. The items of a list share one place, so that they can be reordered.
void refuse_new_variables(const Node& node, const std::vector<const Node*>& places) {
  if (!holds_variable(node)) return;
  const auto is_old = [&](const Node* place) { return place->text == node.text; };
  if ((node.text.contains(kVariableOpening) && std::ranges::none_of(places, is_old)) ||
      (node.key.contains(kVariableOpening) && places.empty())) {
    refuse(formatted("{} holds a `${{...}}` that was not there before",
                     node.key.empty() ? "a list" : ticked_word(node.key)),
           formatted("send the value itself, or {}", kByHand));
  }
  std::vector<const Node*> items = places;
  for (const Node* place : places) {
    if (place->kind != Kind::list) continue;
    for (const Node& item : place->children) items.push_back(&item);
  }
  for (const Node& child : node.children) {
    std::vector<const Node*> entries;
    for (const Node* place : node.kind == Kind::map ? places : std::vector<const Node*>()) {
      if (const Node* entry = find_entry(place, child.key)) entries.push_back(entry);
    }
    refuse_new_variables(child, node.kind == Kind::map ? entries : items);
  }
}

// Null if the entry points where it did.
const SettingSpec* find_new_aim(const Specs& specs, const Node& entry, const Node* old) {
  const auto found = std::ranges::find_if(specs, [&](const SettingSpec& spec) {
    return names_host(spec) && texts_of(&entry, spec.name) != texts_of(old, spec.name);
  });
  return found == specs.end() ? nullptr : &*found;
}

// A warehouse's key may come from a file or from the machine, so even a new entry has one to lose.
void refuse_new_warehouse_address(const Specs& specs, const Node& entry, const Node* old) {
  for (const SettingSpec& spec : specs | std::views::drop(1)) {
    const Words texts = texts_of(&entry, spec.name);
    if (!names_host(spec) || spec.secret || texts.empty() || texts == texts_of(old, spec.name)) continue;
    refuse(formatted("the API cannot set a destination's `{}`, since that decides where this machine's keys go",
                     spec.name),
           kByHand);
  }
}

void refuse_kept_credentials(const Specs& specs, const Node& sent, const SettingSpec& aim) {
  const auto is_kept = [](const std::string& text) { return text == kHiddenSecret || text.contains(kVariableOpening); };
  for (const Node& setting : sent.children) {
    const SettingSpec* spec = find_spec(specs, setting.key);
    const bool stays_here = spec != nullptr && (spec->name == "timezone" || (names_host(*spec) && !spec->secret));
    if (stays_here || !any_text(setting, is_kept)) continue;
    refuse(formatted("`{}` changes, so {} cannot be kept: it would go to another host", aim.name,
                     ticked_word(setting.key)),
           formatted("send its value again, or {}", kByHand));
  }
}

}  // namespace

SecretKeeper::SecretKeeper(const Context& context, bool file_has_mistakes) : context_(context) {
  if (!file_has_mistakes) return;
  Specs specs = channel_settings(ChannelType::webhook);
  specs.append_range(channel_settings(ChannelType::smtp));
  for (const Platform* platform : context.platforms) specs.append_range(platform->info().connection_settings);
  for (const DestinationType& type : context.destination_types) specs.append_range(type.settings);
  for (const SettingSpec& spec : specs) {
    if (spec.secret) misplaced_keys_.insert(spec.name);
  }
}

void SecretKeeper::hide_misplaced(Node& node) const {
  if (misplaced_keys_.contains(to_lower(node.key)) || (node.kind == Kind::text && may_have_swallowed_a_secret(node)))
    conceal(node);
  std::erase_if(node.children, [](const Node& child) { return child.key.contains(':'); });
  for (Node& child : node.children) hide_misplaced(child);
}

Node SecretKeeper::hide(FileSection section, Node entry) const {
  const bool file_has_mistakes = !misplaced_keys_.empty();
  if (entry.kind != Kind::map) conceal(entry);
  if (!holds_credentials(section)) {
    if (file_has_mistakes) hide_misplaced(entry);
    return entry;
  }
  const Specs specs = specs_of(section, entry, context_);
  std::erase_if(entry.children, may_be_a_secret_itself);
  for (Node& setting : entry.children) {
    const SettingSpec* spec = find_spec(specs, setting.key);
    if (spec == nullptr || spec->secret || may_have_swallowed_a_secret(setting)) conceal(setting);
  }
  return entry;
}

Node SecretKeeper::admit(FileSection section, Node entry, const Node* old, bool has_stored_credentials) const {
  const Node sent = entry;
  const Node shown = old == nullptr ? Node() : hide(section, *old);
  // Only what the client was shown counts, or a refusal would tell it that a guess at a secret was wrong.
  refuse_new_variables(sent, old == nullptr ? std::vector<const Node*>() : std::vector{&shown});
  restore(entry, &shown, old);
  if (!holds_credentials(section)) return entry;

  const Specs specs = specs_of(section, entry, context_);
  if (section == FileSection::destinations) refuse_new_warehouse_address(specs, entry, old);
  const SettingSpec* aim = old == nullptr ? nullptr : find_new_aim(specs, entry, old);
  if (aim == nullptr) return entry;
  refuse_kept_credentials(specs, sent, *aim);
  if (has_stored_credentials) {
    refuse(formatted("`{}` changes, but the connection has stored credentials for where it points now", aim->name),
           formatted("add a connection with another name, or {}", kByHand));
  }
  return entry;
}

}  // namespace millrace::config
