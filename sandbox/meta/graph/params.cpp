#include "sandbox/meta/graph/params.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/meta/graph/refusal.h"

namespace millrace::sandbox::meta {
namespace {

using nlohmann::json;

json parse_array(std::string_view text, std::string_view param) {
  auto parsed = json::parse(text, nullptr, false);
  if (!parsed.is_array()) throw Refusal(invalid_parameter(formatted("param {} must be an array", param)));
  return parsed;
}

std::string scalar_text(const json& value, std::string_view param) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number()) return value.dump();
  throw Refusal(invalid_parameter(formatted("param {} must hold strings or numbers", param)));
}

Names scalar_texts(const json& list, std::string_view param) {
  Names texts;
  for (const auto& value : list) texts.push_back(scalar_text(value, param));
  return texts;
}

json member(const json& object, const std::string& key, std::string_view param) {
  if (!object.contains(key)) {
    throw Refusal(invalid_parameter(formatted("param {} must be a JSON object with the key {}", param, key)));
  }
  return object.at(key);
}

DayRange read_range(const json& range, std::string_view param) {
  const auto since = parse_day(scalar_text(member(range, "since", param), param));
  const auto until = parse_day(scalar_text(member(range, "until", param), param));
  if (!since || !until) throw Refusal(invalid_parameter("Must be a date representation in the format YYYY-MM-DD"));
  if (*until < *since) throw Refusal(invalid_parameter("since must be less than or equal to until in time_range"));
  return {.first = *since, .last = *until};
}

}  // namespace

Names parse_list(std::string_view text, std::string_view param) {
  if (text.empty()) return {};
  if (text.starts_with('[')) return scalar_texts(parse_array(text, param), param);
  Names items(1);
  int depth = 0;
  for (const char letter : text) {
    depth += static_cast<int>(letter == '{') - static_cast<int>(letter == '}');
    if (letter == ',' && depth == 0) {
      items.emplace_back();
    } else if (letter != ' ') {
      items.back() += letter;
    }
  }
  if (depth != 0) throw Refusal({.code = 2500, .message = formatted("Syntax error: unbalanced braces in {}", param)});
  return items;
}

Names list_param(const Request& request, const std::string& param) {
  return parse_list(request.param(param), param);
}

void require_one_of(std::string_view value, std::string_view param, const Names& allowed) {
  if (std::ranges::contains(allowed, value)) return;
  throw Refusal(invalid_parameter(
      formatted("{} must be one of the following values: {}; got {}", param, join(allowed, ", "), value)));
}

Names enum_list_param(const Request& request, const std::string& param, const Names& allowed) {
  auto values = list_param(request, param);
  for (const auto& value : values) require_one_of(value, param, allowed);
  return values;
}

std::vector<DayRange> time_ranges_param(const Request& request) {
  std::vector<DayRange> ranges;
  if (request.params.contains("time_ranges")) {
    for (const auto& range : parse_array(request.param("time_ranges"), "time_ranges")) {
      ranges.push_back(read_range(range, "time_ranges"));
    }
    if (ranges.empty()) throw Refusal(invalid_parameter("param time_ranges must be non-empty"));
  } else if (request.params.contains("time_range")) {
    ranges.push_back(read_range(json::parse(request.param("time_range"), nullptr, false), "time_range"));
  }
  return ranges;
}

std::vector<FilterClause> filtering_param(const Request& request) {
  const std::string param = "filtering";
  if (!request.params.contains(param)) return {};
  std::vector<FilterClause> clauses;
  for (const auto& clause : parse_array(request.param(param), param)) {
    const auto value = member(clause, "value", param);
    clauses.push_back({.field = scalar_text(member(clause, "field", param), param),
                       .op = scalar_text(member(clause, "operator", param), param),
                       .values = value.is_array() ? scalar_texts(value, param) : Names{scalar_text(value, param)},
                       .is_list = value.is_array()});
  }
  return clauses;
}

}  // namespace millrace::sandbox::meta
