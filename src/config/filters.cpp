#include "config/filters.h"

#include <algorithm>
#include <set>
#include <utility>

#include "config/variables.h"

namespace millrace::config {
namespace {

std::optional<Words> read_values(const Node* node, FilterOp op, Findings& findings) {
  if (node == nullptr || (node->kind == Node::Kind::nothing && node->text.empty())) return Words();
  const auto errors = findings.error_count();
  const bool is_list = node->kind == Node::Kind::list ||
                       (node->kind == Node::Kind::text && (op == FilterOp::in || op == FilterOp::not_in));
  Words values;
  for (const Node& item : is_list ? read_items(*node, findings) : std::span(node, 1)) {
    warn_of_variables(item, findings);
    // `null` and `~` are text here, as a campaign may be named so.
    values.push_back(item.text.empty() ? read_text(item, findings).value_or("") : item.text);
  }
  return findings.error_count() == errors ? std::optional(values) : std::nullopt;
}

std::optional<Condition> read_condition(const Node& node, const Catalogue& catalogue, Lines& lines,
                                        Findings& findings) {
  constexpr auto kForm = "write a condition as `{field: NAME, op: equals, value: TEXT}`";
  if (node.kind != Node::Kind::map) {
    findings.error(node.line, "this is not a condition", kForm);
    return std::nullopt;
  }
  const Keys keys(node, {"field", "op", "value"}, findings);
  const Node* field_node = keys.require("field", kForm);
  const Node* op_node = keys.require("op", kForm);
  const auto field = field_node != nullptr ? catalogue.read_field(*field_node, std::nullopt, findings) : std::nullopt;
  const auto op = op_node != nullptr ? read_keyword<FilterOp>(*op_node, "operator", findings) : std::nullopt;
  if (!field || !op || !keys.understood()) return std::nullopt;
  auto values = read_values(keys.find("value"), *op, findings);
  if (!values) return std::nullopt;

  Condition condition{.field = field->id, .op = *op, .values = std::move(*values)};
  try {
    compile_condition(condition, field->type);
  } catch (const Error& error) {
    findings.error(node.line, error.what(), error.fix());
    return std::nullopt;
  }
  lines[field->id] = node.line;
  return condition;
}

// The conditions of `any: [...]`, or else the node itself.
std::span<const Node> read_alternatives(const Node& node, Findings& findings) {
  const auto is_any = [](const Node& entry) { return equal_ignoring_case(entry.key, "any"); };
  if (node.kind != Node::Kind::map || std::ranges::none_of(node.children, is_any)) return {&node, 1};
  const Node& any = *Keys(node, {"any"}, findings).find("any");
  if (any.children.empty()) findings.error(any.line, "`any` holds no conditions", "list them below it, or remove it");
  return any.children.empty() ? std::span<const Node>() : read_items(any, findings);
}

}  // namespace

std::vector<Filter> read_filters(const Node& node, const Catalogue& catalogue, Lines& lines, Findings& findings) {
  std::vector<Filter> filters;
  for (const Node& item : read_items(node, findings)) {
    const auto errors = findings.error_count();
    Filter filter;
    for (const Node& alternative : read_alternatives(item, findings)) {
      if (auto condition = read_condition(alternative, catalogue, lines, findings)) filter.any.push_back(*condition);
    }
    if (findings.error_count() == errors) filters.push_back(std::move(filter));
  }
  return filters;
}

void override_filters(std::vector<Filter>& filters, const std::vector<Filter>& overrides) {
  std::set<std::string> overridden;
  for (const Filter& filter : overrides) {
    for (const Condition& condition : filter.any) overridden.insert(condition.field);
  }
  std::erase_if(filters, [&](const Filter& filter) {
    return std::ranges::all_of(filter.any, [&](const Condition& each) { return overridden.contains(each.field); });
  });
  filters.append_range(overrides);
}

}  // namespace millrace::config
