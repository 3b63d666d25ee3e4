#include "sandbox/meta/graph/filters.h"

#include <algorithm>

#include "base/format.h"
#include "base/keywords.h"
#include "base/text.h"
#include "sandbox/meta/graph/refusal.h"

namespace millrace::sandbox::meta {
namespace {

void check_operator(const FilterClause& clause, const Names& allowed) {
  if (!std::ranges::contains(allowed, clause.op)) throw Refusal(unsupported_filter(clause));
  const bool takes_list = clause.op.ends_with("IN_RANGE") || clause.op == "IN" || clause.op == "NOT_IN";
  if (takes_list != clause.is_list || clause.values.empty()) {
    throw Refusal(invalid_parameter(
        formatted("Filtering operator {} needs {}", clause.op, takes_list ? "a non-empty array" : "a single value")));
  }
}

// The operator without its NOT_, and whether it had one.
std::pair<std::string_view, bool> split_negation(std::string_view op) {
  constexpr std::string_view kNot = "NOT_";
  return op.starts_with(kNot) ? std::pair(op.substr(kNot.size()), true) : std::pair(op, false);
}

}  // namespace

GraphError unsupported_filter(const FilterClause& clause) {
  return invalid_parameter(
      formatted("Filtering field '{}' with operation '{}' is not supported", clause.field, to_lower(clause.op)));
}

ObjectFilter::ObjectFilter(FilterClause clause, Level level, std::string attribute)
    : clause_(std::move(clause)), level_(level), attribute_(std::move(attribute)) {}

std::optional<ObjectFilter> ObjectFilter::parse(const FilterClause& clause, std::optional<Level> unprefixed) {
  const auto parts = split(clause.field, '.');
  if (parts.empty() || parts.size() > 2) return std::nullopt;
  const auto level = parts.size() == 2 ? parse_keyword<Level>(parts.front()) : unprefixed;
  if (!level || level == Level::account) return std::nullopt;

  const auto& attribute = parts.back();
  if (attribute == "id") {
    check_operator(clause, {"IN", "NOT_IN", "EQUAL", "NOT_EQUAL"});
  } else if (attribute == "name") {
    check_operator(clause, {"IN", "NOT_IN", "EQUAL", "NOT_EQUAL", "CONTAIN", "NOT_CONTAIN", "STARTS_WITH"});
  } else if (attribute == "effective_status") {
    check_set_clause(clause);
    for (const auto& value : clause.values) require_one_of(value, clause.field, effective_statuses(*level));
  } else if (attribute == "objective" && level == Level::campaign) {
    check_set_clause(clause);
  } else {
    return std::nullopt;
  }
  return ObjectFilter(clause, *level, attribute);
}

bool ObjectFilter::admits(const Lineage& lineage) const {
  const auto& object = lineage.at(level_);
  if (attribute_ == "id") return text_passes(object.id, clause_);
  if (attribute_ == "name") return text_passes(object.name, clause_);
  if (attribute_ == "objective") return text_passes(object.objective, clause_);
  return text_passes(lineage.effective_status(level_), clause_);
}

void check_set_clause(const FilterClause& clause) {
  check_operator(clause, {"IN", "NOT_IN"});
}

bool text_passes(std::string_view text, const FilterClause& clause) {
  const auto [op, negated] = split_negation(clause.op);
  if (op == "CONTAIN") return to_lower(text).contains(to_lower(clause.values.front())) != negated;
  if (op == "STARTS_WITH") return to_lower(text).starts_with(to_lower(clause.values.front()));
  return std::ranges::contains(clause.values, text) != negated;
}

void check_number_clause(const FilterClause& clause) {
  check_operator(clause, {"EQUAL", "NOT_EQUAL", "GREATER_THAN", "GREATER_THAN_OR_EQUAL", "LESS_THAN",
                          "LESS_THAN_OR_EQUAL", "IN_RANGE", "NOT_IN_RANGE"});
  const auto is_number = [](const std::string& text) { return parse_number<double>(text).has_value(); };
  if (!std::ranges::all_of(clause.values, is_number) || (clause.is_list && clause.values.size() != 2)) {
    throw Refusal(
        invalid_parameter(formatted("Filtering field '{}' needs a number, or two for a range", clause.field)));
  }
}

bool number_passes(double number, const FilterClause& clause) {
  const auto [op, negated] = split_negation(clause.op);
  const auto low = parse_number<double>(clause.values.front()).value_or(0);
  const auto high = parse_number<double>(clause.values.back()).value_or(0);
  if (op == "GREATER_THAN") return number > low;
  if (op == "GREATER_THAN_OR_EQUAL") return number >= low;
  if (op == "LESS_THAN") return number < low;
  if (op == "LESS_THAN_OR_EQUAL") return number <= low;
  return (low <= number && number <= high) != negated;
}

}  // namespace millrace::sandbox::meta
