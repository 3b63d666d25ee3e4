#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace millrace::kit {

// A view of a value that a JsonParser holds. Asking for what is not there gives nothing rather than an error.
// It keeps simdjson, which is slow to compile, out of the connectors.
class Json {
 public:
  Json() = default;

  // False if the value is missing or null.
  explicit operator bool() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_array() const;

  Json operator[](std::string_view key) const;
  // The entries of an array, or the values of an object.
  [[nodiscard]] std::vector<Json> items() const;
  [[nodiscard]] std::vector<std::string> texts() const;

  // A string's own text; anything else as JSON.
  [[nodiscard]] std::string text() const;
  // A number, or a string that holds one.
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] bool is_true() const;

 private:
  friend struct JsonAccess;

  std::array<std::uintptr_t, 2> element_{};  // The bytes of a simdjson::dom::element; zeros if missing.
};

// Keeps its memory from one document to the next.
class JsonParser {
 public:
  JsonParser();
  JsonParser(const JsonParser&) = delete;
  JsonParser& operator=(const JsonParser&) = delete;
  ~JsonParser();

  // Nothing, unless the whole text is JSON. The result is valid until the next call.
  Json parse(std::string_view text);
  // The same with no copy, for which the text's capacity may grow.
  Json parse_in_place(std::string& text);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

std::string to_json(std::string_view text);
std::string to_json(const std::vector<std::string>& texts);

}  // namespace millrace::kit
