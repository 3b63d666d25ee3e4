#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <string_view>

#include "config/editing.h"
#include "fixture.h"

namespace millrace::testing {

// `path` is "section/name", or "server". Without JSON, the entry is deleted.
inline config::EditedText edit(std::string_view yaml, const std::string& path, std::optional<std::string> json,
                               bool has_stored_credentials = false) {
  const std::size_t slash = path.find('/');
  return config::apply_edit(yaml,
                            {.section = parse_keyword<FileSection>(path.substr(0, slash)).value(),
                             .name = slash == std::string::npos ? "" : path.substr(slash + 1),
                             .json = std::move(json)},
                            context(), has_stored_credentials);
}

// The file after an edit that has to work.
inline std::string edited(std::string_view yaml, const std::string& path, std::optional<std::string> json) {
  const auto result = edit(yaml, path, std::move(json));
  EXPECT_FALSE(has_errors(result.diagnostics)) << yaml << "\n" << ::testing::PrintToString(result.diagnostics);
  return result.yaml;
}

// All that is said of an edit that has to be refused.
inline std::string refusal(std::string_view yaml, const std::string& path, std::optional<std::string> json,
                           bool has_stored_credentials = false) {
  const auto result = edit(yaml, path, std::move(json), has_stored_credentials);
  EXPECT_EQ(name_of(result.outcome), "refused") << result.yaml;
  const std::string said = ::testing::PrintToString(result.diagnostics);
  EXPECT_THAT(said, ::testing::Not(::testing::HasSubstr(kSecret)));
  return said;
}

// A line for each entry: its section, name and JSON.
inline Texts written(std::string_view yaml) {
  Texts lines;
  for (const auto& [section, name, json] : config::read_written(yaml, context()).entries) {
    lines.push_back(std::string(name_of(section)) + "/" + name + " " + json);
  }
  return lines;
}

inline std::string json_of(std::string_view yaml, const std::string& path) {
  for (const std::string& line : written(yaml)) {
    if (line.starts_with(path + " ")) return line.substr(path.size() + 1);
  }
  ADD_FAILURE() << "there is no " << path;
  return {};
}

inline std::string replaced(std::string text, std::string_view old, std::string_view with) {
  return text.replace(text.find(old), old.size(), with);
}

}  // namespace millrace::testing
