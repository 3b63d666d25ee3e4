#include "sandbox/meta/entities/edges.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/keywords.h"
#include "sandbox/meta/entities/nodes.h"
#include "sandbox/meta/graph/filters.h"
#include "sandbox/meta/graph/refusal.h"

namespace millrace::sandbox::meta {
namespace {

using nlohmann::json;

struct Edge {
  NodeType type;
  Level level;  // There is a node for each object of this level.
};

const std::map<std::string_view, Edge>& edges() {
  static const std::map<std::string_view, Edge> all{
      {"campaigns", {NodeType::campaign, Level::campaign}},
      {"adsets", {NodeType::adset, Level::adset}},
      {"ads", {NodeType::ad, Level::ad}},
      {"adcreatives", {NodeType::creative, Level::ad}},
      {"customconversions", {NodeType::custom_conversion, Level::account}}};
  return all;
}

// A `fields` parameter, such as "name,creative{id,title}".
class Selection {
 public:
  Selection(NodeType type, const Names& fields) : type_(type) {
    for (const auto& field : fields) {
      const auto brace = std::min(field.find('{'), field.size());
      const auto name = field.substr(0, brace);
      if (!std::ranges::contains(field_names(type), name)) throw Refusal(unknown_field(name, name_of(type)));
      if (name == "business" || name == "owner") {
        throw Refusal(invalid_parameter("Requires business_management permission to access the field"));
      }
      const auto inner = brace == field.size() ? "" : field.substr(brace + 1, field.size() - brace - 2);
      if (const auto linked = linked_type(name)) {
        links_.emplace_back(name, Selection(*linked, parse_list(inner, "fields")));
      } else {
        plain_.emplace_back(name, parse_list(inner, "fields"));
      }
    }
  }

  [[nodiscard]] json read(const NodeSource& source) const {
    const auto node = describe(type_, source);
    json selected{{"id", node.at("id")}};
    for (const auto& [name, keys] : plain_) {
      if (node.contains(name)) selected[name] = only(node.at(name), keys);
    }
    for (const auto& [name, selection] : links_) selected[name] = selection.read(source);
    return selected;
  }

  [[nodiscard]] std::string text(const NodeSource& source) const {
    return read(source).dump(-1, ' ', true, json::error_handler_t::replace);
  }

 private:
  static std::optional<NodeType> linked_type(std::string_view name) {
    if (name == "creative") return NodeType::creative;
    if (name == "adset") return NodeType::adset;
    return name == "campaign" ? std::optional(NodeType::campaign) : std::nullopt;
  }

  static json only(const json& value, const Names& keys) {
    if (keys.empty() || !value.is_object()) return value;
    auto kept = json::object();
    for (const auto& key : keys) {
      const auto name = key.substr(0, key.find('{'));
      if (value.contains(name)) kept[name] = value.at(name);
    }
    return kept;
  }

  NodeType type_;
  std::vector<std::pair<std::string, Names>> plain_;
  std::vector<std::pair<std::string, Selection>> links_;
};

Selection requested(const Request& request, NodeType type, const Names& otherwise = {}) {
  const auto fields = list_param(request, "fields");
  return {type, fields.empty() ? otherwise : fields};
}

std::vector<ObjectFilter> read_filters(const Request& request, Level level) {
  auto clauses = filtering_param(request);
  if (auto statuses = list_param(request, "effective_status"); !statuses.empty()) {
    clauses.push_back({.field = "effective_status", .op = "IN", .values = std::move(statuses), .is_list = true});
  }
  std::vector<ObjectFilter> filters;
  for (const auto& clause : clauses) {
    const auto filter = ObjectFilter::parse(clause, level);
    if (!filter || filter->level() > level) throw Refusal(unsupported_filter(clause));
    if (filter->is_on_status_of(level) && clause.op == "IN" && std::ranges::contains(clause.values, "DELETED")) {
      throw Refusal(invalid_parameter("Requesting for deleted objects is not supported in this endpoint", 1815001));
    }
    filters.push_back(*filter);
  }
  return filters;
}

bool is_listed(const Edge& edge, const Lineage& lineage, const std::vector<ObjectFilter>& filters) {
  const auto status = lineage.effective_status(edge.level);
  const bool shows_archived =
      edge.type == NodeType::creative ||
      std::ranges::any_of(filters, [&](const ObjectFilter& filter) { return filter.is_on_status_of(edge.level); });
  return status != "DELETED" && (status != "ARCHIVED" || shows_archived) &&
         std::ranges::all_of(filters, [&](const ObjectFilter& filter) { return filter.admits(lineage); });
}

bool wants_total(const Request& request) {
  return request.params.contains("summary") && request.param("summary") != "false";
}

std::string summary(std::size_t total) {
  return formatted(R"(,"summary":{{"total_count":{}}})", total);
}

}  // namespace

bool is_entity_edge(std::string_view edge) {
  return edges().contains(edge);
}

std::string read_user(const Request& request) {
  return requested(request, NodeType::user, {"name"}).text({});
}

std::string read_account(const Request& request, const AdAccount& account) {
  return requested(request, NodeType::account, {"account_id"}).text({.account = &account, .now = request.time});
}

std::string list_accounts(const Request& request, const std::vector<Snapshot>& accounts, Page& page) {
  const auto selection = requested(request, NodeType::account, {"account_id"});
  for (auto index = page.start(); index < accounts.size() && page.add(index); ++index) {
    page.text() += selection.text({.account = accounts[index].account.get(), .now = request.time});
  }
  return page.finish(wants_total(request) ? summary(accounts.size()) : "");
}

std::string list_entities(const Request& request, const AdAccount& account, Page& page) {
  const auto edge = edges().at(request.level);
  const auto selection = requested(request, edge.type);
  const auto filters = read_filters(request, edge.level);
  const auto lineage_at = [&](std::size_t index) { return account.lineage({.level = edge.level, .index = index}); };
  for (auto index = page.start(); index < account.count(edge.level); ++index) {
    const NodeSource source{.account = &account, .lineage = lineage_at(index), .now = request.time};
    if (!is_listed(edge, source.lineage, filters)) continue;
    if (!page.add(index)) break;
    page.text() += selection.text(source);
  }
  if (!wants_total(request)) return page.finish();
  std::size_t total = 0;
  for (std::size_t index = 0; index < account.count(edge.level); ++index) {
    if (is_listed(edge, lineage_at(index), filters)) ++total;
  }
  return page.finish(summary(total));
}

}  // namespace millrace::sandbox::meta
