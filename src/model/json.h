#pragma once

#include <nlohmann/json.hpp>

#include "base/day_set.h"
#include "base/keywords.h"
#include "model/run.h"

// The JSON form of model types. The state and warehouses store it, so a key is never renamed or given a new meaning.
namespace millrace {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 are replaced. A negative indent gives one line.
std::string dump(const Json& json, int indent = -1);

void to_json(Json& json, const DayRange& range);
void from_json(const Json& json, DayRange& range);
void to_json(Json& json, const DaySet& days);
void from_json(const Json& json, DaySet& days);
void to_json(Json& json, const Diagnostic& diagnostic);
void from_json(const Json& json, Diagnostic& diagnostic);
void to_json(Json& json, const Run& run);
void from_json(const Json& json, Run& run);

// Null, or the text of a day or an instant.
template <typename Time>
Json text_or_null(const std::optional<Time>& time) {
  return time ? Json(to_text(*time)) : Json();
}

}  // namespace millrace

// Enums are written by name.
template <millrace::KeywordEnum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(millrace::Json& json, Enum value) { json = millrace::name_of(value); }
  static void from_json(const millrace::Json& json, Enum& value) {
    value = millrace::parse_keyword<Enum>(json.get<std::string>()).value();
  }
};
