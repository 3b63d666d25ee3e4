#include "sources/kit/json.h"

#include <ranges>

#include "base/format.h"
#include "base/text.h"
#include "sources/kit/json_access.h"

namespace millrace::kit {

Json::operator bool() const {
  return element_ != Json().element_;
}

bool Json::is_object() const {
  return *this && JsonAccess::unwrap(*this).is_object();
}

bool Json::is_array() const {
  return *this && JsonAccess::unwrap(*this).is_array();
}

Json Json::operator[](std::string_view key) const {
  return *this ? JsonAccess::wrap(JsonAccess::unwrap(*this).at_key(key)) : Json();
}

std::vector<Json> Json::items() const {
  std::vector<Json> found;
  if (is_array()) {
    const simdjson::dom::array array = JsonAccess::unwrap(*this);
    found.reserve(array.size());
    for (const auto entry : array) found.push_back(JsonAccess::wrap(entry));
  } else if (is_object()) {
    const simdjson::dom::object object = JsonAccess::unwrap(*this);
    for (const auto member : object) found.push_back(JsonAccess::wrap(member.value));
  }
  return found;
}

std::vector<std::string> Json::texts() const {
  return items() | std::views::transform(&Json::text) | std::ranges::to<std::vector>();
}

std::string Json::text() const {
  if (!*this) return {};
  const auto element = JsonAccess::unwrap(*this);
  return element.is_string() ? std::string(element.get_string().value_unsafe()) : simdjson::minify(element);
}

std::optional<double> Json::number() const {
  return parse_number<double>(text());
}

bool Json::is_true() const {
  return text() == "true";
}

struct JsonParser::State {
  simdjson::dom::parser parser;
};

JsonParser::JsonParser() : state_(std::make_unique<State>()) {}

JsonParser::~JsonParser() = default;

Json JsonParser::parse(std::string_view text) {
  std::string copy(text);
  return parse_in_place(copy);
}

Json JsonParser::parse_in_place(std::string& text) {
  text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  return JsonAccess::wrap(state_->parser.parse(text));
}

std::string to_json(std::string_view text) {
  simdjson::builder::string_builder builder;
  builder.escape_and_append_with_quotes(text);
  return std::string(builder.view().value());
}

std::string to_json(const std::vector<std::string>& texts) {
  const auto quoted = texts | std::views::transform([](std::string_view text) { return to_json(text); });
  return formatted("[{}]", join(quoted, ","));
}

}  // namespace millrace::kit
