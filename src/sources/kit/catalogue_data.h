#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "model/platform.h"
#include "sources/kit/json.h"

// Reads the data files that platforms embed. They are ours, so a mistake in one is a bug and is thrown as such.
namespace millrace::kit {

template <KeywordEnum Enum>
Enum keyword_or(Json word, Enum otherwise) {
  if (!word) return otherwise;
  if (const auto value = parse_keyword<Enum>(word.text())) return *value;
  throw std::logic_error("a data file holds the unknown word " + word.text());
}

// {"id", "type" (default: string), "description"}, and any of the flags "summable", "identifier" and "expiring".
Field read_field(Json entry, FieldRole role, const std::string& report);

// A list of {"name", "description", "report", "dimensions", "metrics"}, each with perhaps an "aggregation", a "mode"
// and the flag "default".
std::vector<Preset> read_presets(std::string_view text);

}  // namespace millrace::kit
