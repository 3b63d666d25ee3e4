#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "config/document.h"

// Values as the API exchanges them.
namespace millrace::config {

// `parse_document`, but with a filter's value of `null` or `~` as the text that it is taken for.
std::optional<Node> parse_as_written(std::string_view yaml, Findings& findings);

// Numbers and booleans become text, with every digit kept. Throws Error(definition), which never quotes the text.
Node parse_json(std::string_view json);
std::string to_json_text(const Node& node);

// Null if there is no such entry.
const Node* find_entry(const Node* map, std::string_view key);

// The order of a map's keys does not count.
bool same_value(const Node& left, const Node& right);

}  // namespace millrace::config
