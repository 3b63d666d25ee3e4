#include "config/editing/nodes.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/format.h"
#include "config/editing/refusal.h"
#include "config/shapes.h"
#include "config/size_limits.h"
#include "model/json.h"

namespace millrace::config {
namespace {

using Kind = Node::Kind;

// nlohmann's own tree would round long numbers, and keep only one of two equal keys.
class JsonReader final : public Json::json_sax_t {
 public:
  Node take_root() { return std::move(root_); }

  bool null() override {
    if (!open_.empty() && open_.back().node.kind == Kind::list) refuse("a list holds null", "leave that item out");
    return add({});
  }
  bool boolean(bool value) override { return add_text(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override { return add_text(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override { return add_text(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override { return add_text(text); }
  bool string(std::string& text) override { return add_text(std::move(text)); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }

  bool start_object(std::size_t /*size*/) override { return open(Kind::map); }
  bool end_object() override { return close(); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::list); }
  bool end_array() override { return close(); }

  bool key(std::string& text) override {
    if (text == "<<") refuse("`<<` cannot be a key, since YAML takes it for a merge", "write the keys out");
    if (!open_.back().keys.insert(text).second) refuse(ticked_word(text) + " is set twice", "remove one of the two");
    open_.back().key = std::move(text);
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& /*error*/) override {
    refuse(formatted("the entry is not JSON, from byte {}", position), "send one JSON object, in UTF-8");
  }

 private:
  struct Collection {
    Node node;
    std::string key;  // Of the next value.
    std::set<std::string> keys;
  };

  bool add_text(std::string text) { return add({.kind = Kind::text, .text = std::move(text)}); }

  bool add(Node node) {
    if (open_.empty()) {
      root_ = std::move(node);
    } else {
      node.key = open_.back().key;
      open_.back().node.children.push_back(std::move(node));
    }
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() >= kDeepestNesting) {
      refuse(formatted("values are nested more than {} deep", kDeepestNesting), "check the brackets");
    }
    open_.push_back({.node = {.kind = kind}});
    return true;
  }

  bool close() {
    Node node = std::move(open_.back().node);
    open_.pop_back();
    return add(std::move(node));
  }

  Node root_;
  std::vector<Collection> open_;
};

Json to_json_value(const Node& node) {
  if (node.kind == Kind::nothing) return nullptr;
  if (node.kind == Kind::text) return node.text;
  Json json = node.kind == Kind::map ? Json::object() : Json::array();
  for (const Node& child : node.children) {
    if (node.kind == Kind::map) {
      // Keys are known to differ, and `[]` would compare each with all before it.
      json.get_ref<Json::object_t&>().emplace_back(child.key, to_json_value(child));
    } else {
      json.push_back(to_json_value(child));
    }
  }
  return json;
}

void spell_out_nulls(Node& node) {
  if (node.kind == Kind::nothing && !node.text.empty() && equal_ignoring_case(node.key, "value"))
    node.kind = Kind::text;
  for (Node& child : node.children) spell_out_nulls(child);
}

}  // namespace

std::optional<Node> parse_as_written(std::string_view yaml, Findings& findings) {
  auto root = parse_document(yaml, findings);
  if (root) spell_out_nulls(*root);
  return root;
}

Node parse_json(std::string_view json) {
  if (json.size() > kLargestFile) {
    refuse(formatted("the entry is larger than {} bytes", with_thousands(kLargestFile)), "split it");
  }
  JsonReader reader;
  Json::sax_parse(json, &reader);
  return reader.take_root();
}

std::string to_json_text(const Node& node) {
  return dump(to_json_value(node));
}

const Node* find_entry(const Node* map, std::string_view key) {
  if (map == nullptr || map->kind != Kind::map) return nullptr;
  const auto found = std::ranges::find(map->children, key, &Node::key);
  return found == map->children.end() ? nullptr : &*found;
}

bool same_value(const Node& left, const Node& right) {
  if (left.kind != right.kind || left.children.size() != right.children.size()) return false;
  if (left.kind == Kind::text) return left.text == right.text;
  if (left.kind != Kind::map) return std::ranges::equal(left.children, right.children, same_value);
  std::map<std::string_view, const Node*> entries;
  for (const Node& entry : right.children) entries[entry.key] = &entry;
  return std::ranges::all_of(left.children, [&](const Node& entry) {
    const auto other = entries.find(entry.key);
    return other != entries.end() && same_value(entry, *other->second);
  });
}

}  // namespace millrace::config
