#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/http/message.h"
#include "base/dates.h"
#include "base/keywords.h"

// Reads what a client sent. Whatever is wrong is thrown as a Refusal that names the place and never repeats the value,
// which may be a secret.
namespace millrace::api {

using Names = std::vector<std::string>;

struct Range {
  int least;
  int most;
  int usual;
};

// Checks the media type, the syntax and the limits. An empty body is an empty object.
nlohmann::ordered_json read_json(const Request& request);

// Named values: the parameters of a query, or the members of a JSON body. A value that is left out gives the default.
class Input {
 public:
  // These refuse a name that is not known.
  static Input from_query(const Request& request, const Names& known);
  static Input from_body(const Request& request, const Names& known);

  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] std::string required_text(const std::string& name) const;
  [[nodiscard]] Names texts(const std::string& name) const;
  [[nodiscard]] bool flag(const std::string& name) const;
  [[nodiscard]] int integer(const std::string& name, Range range) const;
  [[nodiscard]] std::optional<Day> day(const std::string& name) const;

  template <KeywordEnum Enum>
  [[nodiscard]] std::optional<Enum> keyword(const std::string& name) const {
    if (!has(name)) return std::nullopt;
    if (const auto value = parse_keyword<Enum>(text(name))) return value;
    refuse(name, "one of " + join(keywords(Enum{}), ", "));
  }

  [[noreturn]] static void refuse(const std::string& name, const std::string& expected);

 private:
  Input(nlohmann::ordered_json values, bool is_query, const Names& known);

  std::shared_ptr<const nlohmann::ordered_json> values_;
  bool is_query_;  // Then each value is a list of texts.
};

}  // namespace millrace::api
