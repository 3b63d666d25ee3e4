#include "contract.h"

#include <algorithm>
#include <ranges>

namespace millrace::embedded {
extern const std::string_view openapi_json;
}

namespace millrace::testing {
namespace {

const Json& at(const std::string& pointer) {
  return openapi().at(Json::json_pointer(pointer));
}

bool has_type(const Json& value, const Json& type) {
  if (type.is_array()) return std::ranges::any_of(type, [&](const Json& each) { return has_type(value, each); });
  return type == "integer" ? value.is_number_integer() : type == value.type_name();
}

bool has_format(const Json& value, const Json& format) {
  if (!value.is_string()) return true;
  const auto text = value.get<std::string>();
  return (format == "date" && parse_day(text)) || (format == "date-time" && parse_instant(text));
}

bool keeps_to(const std::string& keyword, const Json& rule, const Json& value) {
  if (keyword == "type") return has_type(value, rule);
  if (keyword == "enum") return std::ranges::contains(rule, value);
  if (keyword == "format") return has_format(value, rule);
  if (keyword == "minimum") return value >= rule;
  if (keyword == "required") {
    return std::ranges::all_of(rule, [&](const Json& key) { return value.contains(key.get<std::string>()); });
  }
  if (keyword == "anyOf") {
    return std::ranges::any_of(rule, [&](const Json& choice) { return faults_against(choice, value).empty(); });
  }
  return std::ranges::contains(std::array{"description", "items", "properties", "additionalProperties"}, keyword);
}

Faults faults_of_members(const Json& schema, const Json& value, const std::string& place) {
  Faults faults;
  for (const auto& member : value.items()) {
    const std::string inside = place + "/" + member.key();
    if (value.is_array() && schema.contains("items")) {
      faults.append_range(faults_against(schema["items"], member.value(), inside));
    } else if (schema.contains("properties") && schema["properties"].contains(member.key())) {
      faults.append_range(faults_against(schema["properties"][member.key()], member.value(), inside));
    } else if (const Json others = schema.value("additionalProperties", Json(false)); others.is_object()) {
      faults.append_range(faults_against(others, member.value(), inside));
    } else if (schema.contains("type") && others == false) {
      faults.push_back(inside + " is not in the document");
    }
  }
  return faults;
}

const Json* find_operation(const std::string& method, const std::string& target) {
  const auto given = split(target.substr(0, target.find('?')), '/');
  const auto fits = [](const std::string& part, const std::string& segment) {
    return part == segment || (part.starts_with('{') && !segment.empty());
  };
  for (const auto& path : openapi()["paths"].items()) {
    if (std::ranges::equal(split(path.key(), '/'), given, fits) && path.value().contains(to_lower(method))) {
      return &path.value()[to_lower(method)];
    }
  }
  return nullptr;
}

}  // namespace

const Json& openapi() {
  static const Json document = Json::parse(embedded::openapi_json);
  return document;
}

const Json& resolved(const Json& node) {
  return node.contains("$ref") ? at(node["$ref"].get<std::string>().substr(1)) : node;
}

Faults faults_against(const Json& schema, const Json& value, const std::string& place) {
  const Json& rules = resolved(schema);
  Faults faults = value.is_structured() ? faults_of_members(rules, value, place) : Faults();
  for (const auto& rule : rules.items()) {
    if (keeps_to(rule.key(), rule.value(), value)) continue;
    faults.push_back(place + " breaks " + rule.key() + " " + dump(rule.value()) + ": " + excerpt(dump(value), 600));
  }
  return faults;
}

Faults faults_of_reply(const std::string& method, const std::string& target, const RawAnswer& answer) {
  const Json* operation = find_operation(method, target);
  const Json responses =
      operation != nullptr ? (*operation)["responses"] : Json{{"4XX", at("/components/responses/Problem")}};
  std::string status = std::to_string(answer.status);
  if (!responses.contains(status)) status = status.substr(0, 1) + "XX";
  if (!responses.contains(status)) return {"the status is not in the document"};

  const Json& response = resolved(responses[status]);
  const Json headers = response.value("headers", Json::object());
  for (const auto& header : headers.items()) {
    if (answer.header(to_lower(header.key())).empty()) return {header.key() + " is missing"};
  }
  if (!response.contains("content")) return answer.body.empty() ? Faults() : Faults{"there is a body"};
  const std::string type = answer.header("content-type").substr(0, answer.header("content-type").find(';'));
  if (!response["content"].contains(type)) return {"`" + type + "` is not in the document"};
  return faults_against(response["content"][type]["schema"],
                        type.ends_with("json") ? Json::parse(answer.body) : Json(answer.body));
}

}  // namespace millrace::testing
