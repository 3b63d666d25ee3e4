#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sandbox/meta/request.h"

// Readers of Graph's parameter syntax. What is malformed throws Refusal; what is absent is empty.
namespace millrace::sandbox::meta {

using Names = std::vector<std::string>;

// "a,b{c,d}" or a JSON list. Commas inside braces do not split.
Names parse_list(std::string_view text, std::string_view param);
Names list_param(const Request& request, const std::string& param);
// A list whose every entry must be one of `allowed`.
Names enum_list_param(const Request& request, const std::string& param, const Names& allowed);
void require_one_of(std::string_view value, std::string_view param, const Names& allowed);

// From `time_ranges`, or else from `time_range`.
std::vector<DayRange> time_ranges_param(const Request& request);

struct FilterClause {
  std::string field;
  std::string op;
  Names values;
  bool is_list = false;
};

std::vector<FilterClause> filtering_param(const Request& request);

}  // namespace millrace::sandbox::meta
