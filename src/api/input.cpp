#include "api/input.h"

#include <set>

#include "api/limits.h"
#include "api/refusal.h"
#include "base/format.h"
#include "model/json.h"

namespace millrace::api {
namespace {

[[noreturn]] void refuse_json(const std::string& cause, const std::string& fix) {
  throw Refusal(Reason::bad_request, cause, fix);
}

// Sees each step of the parser, and ends it as soon as the text passes a limit or is ambiguous.
class JsonWatch {
 public:
  bool operator()(int depth, Json::parse_event_t event, const Json& parsed) {
    using enum Json::parse_event_t;
    if (depth > kDeepestJson)
      refuse_json("the JSON is nested too deeply", formatted("use at most {} levels", kDeepestJson));
    if (event == key && !keys_.back().insert(parsed.get<std::string>()).second) {
      refuse_json(formatted("the key `{}` comes twice", excerpt(parsed.get<std::string>())), "keep one of them");
    }
    if (event == object_start) keys_.emplace_back();
    if (event == object_end) keys_.pop_back();
    if ((event == value || event == object_start || event == array_start) && ++values_ > kMostJsonValues) {
      refuse_json("the JSON has too many values", formatted("send at most {}", with_thousands(kMostJsonValues)));
    }
    return true;
  }

 private:
  std::vector<std::set<std::string>> keys_;
  int values_ = 0;
};

// C libraries would end the text there.
bool is_text(const Json& value) {
  return value.is_string() && !value.get_ref<const std::string&>().contains('\0');
}

bool is_utf8(const std::string& text) {
  const Json json = text;
  return dump(json) == json.dump(-1, ' ', false, Json::error_handler_t::ignore);
}

}  // namespace

Json read_json(const Request& request) {
  if (request.body.empty()) return Json::object();
  const std::string_view type = request.header("content-type");
  if (to_lower(trim(type.substr(0, type.find(';')))) != "application/json") {
    throw Refusal(Reason::wrong_media_type, "the body is not marked as JSON", "send `Content-Type: application/json`");
  }
  // The parser would take a zero byte for the end.
  if (request.body.contains('\0')) refuse_json("the body holds a zero byte", "send JSON in UTF-8");
  try {
    return Json::parse(request.body, JsonWatch());
  } catch (const Json::parse_error& error) {
    refuse_json(formatted("the body is not JSON in UTF-8, at byte {}", error.byte), "check the text there");
  } catch (const Json::out_of_range&) {
    refuse_json("the body holds a number that is too large", "send it as text");
  }
}

Input::Input(Json values, bool is_query, const Names& known)
    : values_(std::make_shared<Json>(std::move(values))), is_query_(is_query) {
  for (const auto& member : values_->items()) {
    if (std::ranges::contains(known, member.key())) continue;
    throw Refusal(Reason::invalid,
                  formatted("unknown {} `{}`", is_query ? "parameter" : "key", excerpt(member.key(), 24)),
                  known.empty() ? "this call takes none" : suggest(member.key(), known));
  }
}

Input Input::from_query(const Request& request, const Names& known) {
  Json values = Json::object();
  for (const auto& [name, value] : request.query) {
    if (!is_utf8(value)) throw Refusal(Reason::bad_request, "the query is not UTF-8", "percent-encode it from UTF-8");
    values[name].push_back(value);
  }
  return {std::move(values), true, known};
}

Input Input::from_body(const Request& request, const Names& known) {
  Json values = read_json(request);
  if (!values.is_object()) throw Refusal(Reason::invalid, "the body is not a JSON object", "put it in `{` and `}`");
  return {std::move(values), false, known};
}

void Input::refuse(const std::string& name, const std::string& expected) {
  throw Refusal(Reason::invalid, formatted("`{}` is missing or has the wrong form", name), "give " + expected);
}

bool Input::has(const std::string& name) const {
  return values_->contains(name);
}

std::string Input::text(const std::string& name) const {
  if (!has(name)) return {};
  const Json& given = values_->at(name);
  const Json& value = is_query_ && given.size() == 1 ? given.front() : given;
  if (!is_text(value)) refuse(name, "one text");
  return value.get<std::string>();
}

std::string Input::required_text(const std::string& name) const {
  if (!has(name)) refuse(name, "one text");
  return text(name);
}

Names Input::texts(const std::string& name) const {
  if (!has(name)) return {};
  const Json& value = values_->at(name);
  if (!value.is_array() || !std::ranges::all_of(value, is_text)) refuse(name, "a list of texts");
  return value.get<Names>();
}

bool Input::flag(const std::string& name) const {
  if (!has(name)) return false;
  const std::string written = is_query_ ? text(name) : dump(values_->at(name));
  if (written != "true" && written != "false") refuse(name, "true or false");
  return written == "true";
}

int Input::integer(const std::string& name, Range range) const {
  if (!has(name)) return range.usual;
  const auto number = parse_number<int>(is_query_ ? text(name) : dump(values_->at(name)));
  if (!number || *number < range.least || *number > range.most) {
    refuse(name, formatted("a whole number from {} to {}", range.least, range.most));
  }
  return *number;
}

std::optional<Day> Input::day(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  if (const auto parsed = parse_day(text(name))) return parsed;
  refuse(name, "a day such as 2026-03-08");
}

}  // namespace millrace::api
