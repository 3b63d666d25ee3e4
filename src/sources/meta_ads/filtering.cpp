#include "sources/meta_ads/filtering.h"

#include <algorithm>

#include "base/format.h"
#include "sources/kit/json.h"
#include "sources/meta_ads/catalogue.h"

namespace millrace::meta_ads {
namespace {

// `campaign_name` is `campaign.name` in a filter.
std::string dotted(std::string field) {
  return field.replace(field.find('_'), 1, ".");
}

std::string clause(std::string_view field, std::string_view op, std::string_view value) {
  return formatted(R"({{"field":"{}","operator":"{}","value":{}}})", field, op, value);
}

}  // namespace

std::string_view operator_name(FilterOp op) {
  switch (op) {
    case FilterOp::equals:
    case FilterOp::in: return "IN";
    case FilterOp::not_equals:
    case FilterOp::not_in: return "NOT_IN";
    case FilterOp::contains: return "CONTAIN";
    case FilterOp::not_contains: return "NOT_CONTAIN";
    default: return {};
  }
}

Filtering::Filtering(const std::vector<Filter>& pushed) {
  for (const Filter& filter : pushed) {
    const auto& [field, op, values] = filter.any.front();
    const std::string_view name = operator_name(op);
    if (name == "IN") {
      keep_only(dotted(field), values);
    } else {
      const std::string value = name == "NOT_IN" ? kit::to_json(values) : kit::to_json(values.front());
      other_clauses_.push_back(clause(dotted(field), name, value));
    }
  }
  for (const Filter& filter : pushed) include_all(Catalogue::get().at(kInsights, filter.any.front().field).level);
}

void Filtering::include_all(Level level) {
  if (level != Level::account) keep_only(formatted("{}.effective_status", name_of(level)), statuses_of(level));
}

void Filtering::keep_only(Level level, const std::vector<std::string>& ids) {
  keep_only(dotted(id_field(level)), ids);
}

void Filtering::keep_only(const std::string& field, const std::vector<std::string>& values) {
  auto& allowed = allowed_.try_emplace(field, values).first->second;
  std::erase_if(allowed, [&](const std::string& value) { return !std::ranges::contains(values, value); });
}

bool Filtering::keeps_nothing() const {
  return std::ranges::any_of(allowed_, [](const auto& entry) { return entry.second.empty(); });
}

std::string Filtering::to_json() const {
  auto clauses = other_clauses_;
  for (const auto& [field, values] : allowed_) clauses.push_back(clause(field, "IN", kit::to_json(values)));
  return clauses.empty() ? std::string() : formatted("[{}]", join(clauses, ","));
}

}  // namespace millrace::meta_ads
