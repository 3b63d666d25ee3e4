#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/keywords.h"
#include "config/document.h"
#include "config/findings.h"

// Each function here reports a node of the wrong shape, and then returns nothing.
namespace millrace::config {

using Words = std::vector<std::string>;

template <typename Range, typename Projection = std::identity>
Words words_of(const Range& items, Projection projection = {}) {
  Words words;
  for (const auto& item : items) words.emplace_back(std::invoke(projection, item));
  return words;
}

bool equal_ignoring_case(std::string_view left, std::string_view right);

// The index of the choice that is `word`, or else of the only one that differs from it just in letter case.
std::optional<std::size_t> find_word(std::string_view word, const Words& choices);

std::optional<std::string> read_text(const Node& node, Findings& findings);
std::optional<int> read_integer(const Node& node, int minimum, int maximum, Findings& findings);

// A single value is a list of one, and no value a list of none.
std::span<const Node> read_items(const Node& node, Findings& findings);

// The entries of a map whose keys the user chooses.
std::span<const Node> read_entries(const Node& node, Findings& findings);

// `noun` says what the choices are, for "unknown preset `x`".
std::optional<std::size_t> read_choice(const Node& node, std::string_view noun, const Words& choices,
                                       Findings& findings, std::string_view fallback_fix = {});

template <KeywordEnum Enum>
std::optional<Enum> read_keyword(const Node& node, std::string_view noun, Findings& findings) {
  const auto index = read_choice(node, noun, words_of(keywords(Enum{})), findings);
  return index.transform([](std::size_t found) { return static_cast<Enum>(found); });
}

// A map whose keys are fixed. A misspelt key is reported, then taken for the key it resembles, so that it is one
// mistake and hides no other.
class Keys {
 public:
  // `fixes` are for unknown keys that people are likely to try. The node must outlive this.
  Keys(const Node& node, const Words& known, Findings& findings, const std::map<std::string, std::string>& fixes = {});

  // Null if it is left out.
  [[nodiscard]] const Node* find(std::string_view key) const;
  // The same, but reports a missing key, unless an earlier mistake may be what hides it.
  const Node* require(std::string_view key, std::string fix) const;
  // False if something was there that could not be placed, so a key that seems left out may not be.
  [[nodiscard]] bool understood() const { return understood_; }

 private:
  void reject(const Node& entry, const Words& known, const std::map<std::string, std::string>& fixes);

  const Node& node_;
  Findings& findings_;
  std::map<std::string, const Node*, std::less<>> found_;
  bool understood_ = true;
};

// Reads the one key, such as `type`, that decides which other keys the map may have.
std::optional<std::size_t> read_deciding_key(const Node& node, const std::string& key, const Words& choices,
                                             Findings& findings);

}  // namespace millrace::config
