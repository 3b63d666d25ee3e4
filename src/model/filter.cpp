#include "model/filter.h"

#include <re2/re2.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/format.h"

namespace millrace {
namespace {

// A condition's values in the field's type, sorted. They borrow from `texts`, so this never moves.
struct Operands {
  std::vector<std::string> texts;
  std::vector<Value> values;
};

std::string_view example_of(FieldType type) {
  switch (type) {
    case FieldType::date: return "a date such as 2026-01-31";
    case FieldType::timestamp: return "a time such as 2026-01-31T09:00:00Z";
    case FieldType::boolean: return "true or false";
    case FieldType::int64: return "a whole number such as 1500, with no separators";
    default: return "a number such as 1500.25, with a point and no separators";
  }
}

std::shared_ptr<const Operands> parse_operands(const Condition& condition, FieldType type) {
  auto operands = std::make_shared<Operands>(condition.values);
  for (const auto& text : operands->texts) {
    const auto value = parse_value(text, type);
    if (!value || std::holds_alternative<std::monostate>(*value)) {
      throw Error(ErrorKind::definition, formatted("`{}` is not a value of `{}`", excerpt(text), condition.field),
                  formatted("write {}", example_of(type)));
    }
    operands->values.push_back(*value);
  }
  std::ranges::sort(operands->values, std::less{});
  return operands;
}

void check_value_count(const Condition& condition) {
  const auto refuse = [&](std::string_view takes, const std::string& fix) {
    throw Error(ErrorKind::definition, formatted("`{}` takes {}", name_of(condition.op), takes), fix);
  };
  const std::size_t count = condition.values.size();
  if (condition.op == FilterOp::is_empty || condition.op == FilterOp::is_not_empty) {
    if (count != 0) refuse("no value", "remove `value`");
  } else if (count == 0) {
    refuse("a value", "add `value`");
  } else if (count > 1 && condition.op != FilterOp::in && condition.op != FilterOp::not_in) {
    refuse("one value", "use `in` or `not_in` for a list, or one condition per value under `any`");
  }
}

ValueTest search_test(const Condition& condition, FieldType type, bool literal) {
  if (type != FieldType::string) {
    throw Error(ErrorKind::definition,
                formatted("`{}` needs text, and `{}` is {}", name_of(condition.op), condition.field, name_of(type)),
                "use `equals`, `in`, `gt`, `gte`, `lt` or `lte`");
  }
  RE2::Options options(RE2::Quiet);
  options.set_literal(literal);
  options.set_case_sensitive(!literal);
  auto pattern = std::make_shared<const RE2>(condition.values.front(), options);
  if (!pattern->ok()) {
    throw Error(ErrorKind::definition, "the pattern is not valid: " + excerpt(pattern->error()),
                "use RE2 syntax, or `contains` for plain text");
  }
  return [pattern](const Value& value) {
    const auto* text = std::get_if<std::string_view>(&value);
    return text != nullptr && RE2::PartialMatch(*text, *pattern);
  };
}

ValueTest membership_test(const Condition& condition, FieldType type) {
  return [operands = parse_operands(condition, type)](const Value& value) {
    return std::ranges::binary_search(operands->values, value, std::less{});
  };
}

ValueTest order_test(const Condition& condition, FieldType type, auto compare) {
  if (type == FieldType::string || type == FieldType::boolean) {
    throw Error(ErrorKind::definition,
                formatted("`{}` needs a number, date or time, and `{}` is {}", name_of(condition.op), condition.field,
                          name_of(type)),
                "use `equals` or `in`");
  }
  return [compare, operands = parse_operands(condition, type)](const Value& value) {
    return !std::holds_alternative<std::monostate>(value) && compare(value, operands->values.front());
  };
}

bool is_empty(const Value& value) {
  return value == Value() || value == Value(std::string_view());
}

}  // namespace

ValueTest compile_condition(const Condition& condition, FieldType type) {
  check_value_count(condition);
  switch (condition.op) {
    case FilterOp::equals:
    case FilterOp::in: return membership_test(condition, type);
    case FilterOp::not_equals:
    case FilterOp::not_in: return std::not_fn(membership_test(condition, type));
    case FilterOp::contains: return search_test(condition, type, true);
    case FilterOp::not_contains: return std::not_fn(search_test(condition, type, true));
    case FilterOp::matches: return search_test(condition, type, false);
    case FilterOp::not_matches: return std::not_fn(search_test(condition, type, false));
    case FilterOp::gt: return order_test(condition, type, std::greater{});
    case FilterOp::gte: return order_test(condition, type, std::greater_equal{});
    case FilterOp::lt: return order_test(condition, type, std::less{});
    case FilterOp::lte: return order_test(condition, type, std::less_equal{});
    case FilterOp::is_empty: return is_empty;
    case FilterOp::is_not_empty: break;
  }
  return std::not_fn(is_empty);
}

}  // namespace millrace
