#include "config/editing/rewrite.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "base/text.h"
#include "config/editing/layout.h"
#include "config/editing/nodes.h"
#include "config/editing/yaml_text.h"

namespace millrace::config {
namespace {

template <typename Entry>
std::map<std::string_view, const Entry*> by_key(const std::vector<Entry>& entries) {
  std::map<std::string_view, const Entry*> index;
  for (const Entry& entry : entries) index.emplace(entry.key, &entry);
  return index;
}

std::string line_break_of(std::string_view text) {
  const std::size_t end = line_end(text, 0);
  return end == text.size() ? "\n" : std::string(text.substr(end, next_line(text, 0) - end));
}

class Rewriter {
 public:
  // Every line is given its line break, so that the last is no special case.
  Rewriter(std::string_view yaml, Depths depths)
      : style_{.line_break = line_break_of(yaml)},
        ends_openly_(line_begin(yaml, yaml.size()) != yaml.size()),
        text_(std::string(yaml) + (ends_openly_ ? style_.line_break : "")),
        root_(find_layout(text_)),
        depths_(depths) {
    const auto section = std::ranges::find_if(root_.children, is_block_map);
    if (section != root_.children.end()) {
      style_.indent = std::max(column(section->children.front().key_begin), column(section->key_begin) + 1) -
                      column(section->key_begin);
    }
  }

  std::optional<std::string> run(const Node& before, const Node& after) {
    if (root_.kind == Place::Kind::absent) {
      for (const Node& section : after.children) insert(text_.size(), style_.entry(section, 0));
    } else if (!amend(root_, before, after, 0, false)) {
      return std::nullopt;
    }
    return spliced();
  }

 private:
  struct Splice {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
  };

  static bool is_block_map(const Place& place) {
    return place.kind == Place::Kind::map && !place.bracketed && !place.children.empty();
  }

  [[nodiscard]] std::size_t column(std::size_t at) const { return at - line_begin(text_, at); }
  [[nodiscard]] std::size_t skip_spaces(std::size_t at) const { return text_.find_first_not_of(" \t", at); }
  [[nodiscard]] bool starts_its_line(std::size_t at) const { return skip_spaces(line_begin(text_, at)) == at; }
  [[nodiscard]] bool ends_its_line(std::size_t at) const { return skip_filler(text_, at) > line_end(text_, at); }

  void splice(std::size_t begin, std::size_t end, std::string text) {
    splices_.push_back({begin, end, std::move(text)});
  }
  void insert(std::size_t at, std::string text) { splice(at, at, std::move(text)); }

  std::optional<std::string> spliced() {
    std::ranges::stable_sort(splices_, {}, [](const Splice& each) { return std::pair(each.begin, each.end); });
    std::string result;
    std::size_t copied = 0;
    for (const auto& [begin, end, text] : splices_) {
      if (begin < copied || end < begin) return std::nullopt;
      result.append(text_, copied, begin - copied).append(text);
      copied = end;
    }
    result.append(text_, copied);
    if (ends_openly_ && result.ends_with(style_.line_break)) result.resize(result.size() - style_.line_break.size());
    return result;
  }

  // Changes a list or map piece by piece. Returns false, having done nothing, if it has to be written anew.
  bool amend(const Place& place, const Node& before, const Node& after, std::size_t depth, bool in_brackets) {
    if (same_value(before, after)) return true;
    if (before.kind != after.kind || depth >= depths_.deepest || place.children.empty()) return false;
    const std::size_t count = splices_.size();
    in_brackets = in_brackets || place.bracketed;
    const bool amended = place.kind == Place::Kind::map ? amend_map(place, before, after, depth, in_brackets)
                                                        : amend_list(place, before, after, depth, in_brackets);
    if (!amended) splices_.resize(count);
    return amended;
  }

  bool amend_list(const Place& list, const Node& before, const Node& after, std::size_t depth, bool in_brackets) {
    if (before.children.size() != after.children.size()) return false;
    for (std::size_t index = 0; index < list.children.size(); ++index) {
      const Place& item = list.children[index];
      const Node& wanted = after.children.at(index);
      if (amend(item, before.children.at(index), wanted, depth + 1, in_brackets)) continue;
      if (item.kind == Place::Kind::absent) return false;
      splice(item.begin, item.end, inline_text(wanted));
    }
    return true;
  }

  bool amend_map(const Place& map, const Node& before, const Node& after, std::size_t depth, bool in_brackets) {
    const auto places = by_key(map.children);
    const auto old_entries = by_key(before.children);
    const auto new_entries = by_key(after.children);
    std::vector<const Place*> removed;
    for (const Node& entry : before.children) {
      if (new_entries.contains(entry.key)) continue;
      // It comes from a merge key.
      if (!places.contains(entry.key)) return false;
      removed.push_back(places.at(entry.key));
    }
    std::vector<const Node*> added;
    for (const Node& entry : after.children) {
      const auto old = old_entries.find(entry.key);
      if (old != old_entries.end() && same_value(*old->second, entry)) continue;
      if (old == old_entries.end() || !places.contains(entry.key)) {
        added.push_back(&entry);
      } else if (!update(*places.at(entry.key), *old->second, entry, depth + 1, in_brackets)) {
        return false;
      }
    }
    // A block with no keys left is no map. A section may end so.
    if (after.children.empty() && depth >= depths_.entry) return false;
    return in_brackets ? regroup_brackets(map, removed, added) : regroup_block(map, removed, added, depth);
  }

  bool update(const Place& place, const Node& before, const Node& after, std::size_t depth, bool in_brackets) {
    if (amend(place, before, after, depth, in_brackets)) return true;
    if (depth < depths_.entry && !before.children.empty()) return false;
    const bool stays_bracketed = place.bracketed && !place.children.empty() && after.kind != Node::Kind::nothing;
    if (stays_bracketed || (in_brackets && place.kind != Place::Kind::absent)) {
      splice(place.begin, place.end, inline_text(after));
    } else if (in_brackets) {
      splice(place.key_begin, place.end, inline_entry(after));
    } else {
      replace_in_block(place, after);
    }
    return true;
  }

  // A comment on the key's line stays there.
  void replace_in_block(const Place& place, const Node& after) {
    const bool is_short = fits_on_one_line(after);
    const std::string head = is_short ? inline_text(after) : "";
    const std::string body = is_short ? "" : style_.body(after, column(place.key_begin));
    const bool is_on_keys_line = place.begin <= line_end(text_, place.colon_end);
    const std::size_t head_end = is_on_keys_line ? place.end : place.colon_end;
    if (is_on_keys_line && place.kind != Place::Kind::absent && !head.empty()) {
      splice(place.begin, head_end, head);
    } else {
      splice(place.colon_end, head_end, head.empty() ? "" : " " + head);
    }
    splice(next_line(text_, head_end), next_line(text_, place.end), body);
  }

  bool regroup_block(const Place& map, const std::vector<const Place*>& removed, const std::vector<const Node*>& added,
                     std::size_t depth) {
    for (const Place* entry : removed) {
      if (!starts_its_line(entry->key_begin)) return false;
      splice(line_begin(text_, entry->key_begin), next_line(text_, entry->end), "");
    }
    const std::size_t margin = column(map.children.front().key_begin);
    std::size_t end = next_line(text_, map.end);
    // Comments that are indented further belong to the last entry.
    while (end < text_.size() && text_[skip_spaces(end)] == '#' && column(skip_spaces(end)) > margin)
      end = next_line(text_, end);
    for (const Node* entry : added) insert(end, (depth == 0 ? style_.line_break : "") + style_.entry(*entry, margin));
    return true;
  }

  // Commas tie neighbours together, so only one entry can come or go.
  bool regroup_brackets(const Place& map, const std::vector<const Place*>& removed,
                        const std::vector<const Node*>& added) {
    if (removed.size() + added.size() > (map.bracketed ? 1 : 0)) return false;
    for (const Place* entry : removed) remove_from_brackets(map, *entry);
    for (const Node* entry : added) add_to_brackets(map.children.back(), *entry);
    return true;
  }

  void remove_from_brackets(const Place& map, const Place& entry) {
    std::size_t begin = entry.key_begin;
    std::size_t end = entry.end;
    if (const std::size_t next = skip_filler(text_, end); text_[next] == ',') {
      if (next == skip_spaces(end)) {
        end = ends_its_line(next + 1) ? next + 1 : skip_spaces(next + 1);
      } else {
        splice(next, next + 1, "");
      }
    } else if (&entry != &map.children.front()) {
      const std::size_t comma = skip_filler(text_, std::prev(&entry)->end);
      splice(comma, skip_spaces(comma + 1) == begin ? begin : comma + 1, "");
    }
    if (starts_its_line(begin) && skip_spaces(end) == line_end(text_, end)) {
      begin = line_begin(text_, begin);
      end = next_line(text_, end);
    }
    splice(begin, end, "");
  }

  void add_to_brackets(const Place& last, const Node& entry) {
    const bool has_comma = text_[skip_filler(text_, last.end)] == ',';
    const std::size_t end = has_comma ? skip_filler(text_, last.end) + 1 : last.end;
    if (starts_its_line(last.key_begin) && ends_its_line(end)) {
      if (!has_comma) insert(end, ",");
      insert(next_line(text_, end), std::string(column(last.key_begin), ' ') + inline_entry(entry) +
                                        (has_comma ? "," : "") + style_.line_break);
    } else {
      insert(last.end, ", " + inline_entry(entry));
    }
  }

  BlockStyle style_;
  bool ends_openly_;
  std::string text_;
  Place root_;
  Depths depths_;
  std::vector<Splice> splices_;
};

}  // namespace

std::optional<std::string> rewrite(std::string_view yaml, const Node& before, const Node& after, Depths depths) {
  return Rewriter(yaml, depths).run(before, after);
}

}  // namespace millrace::config
