#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/format.h"

namespace millrace::app {

// The entry that a user named. Throws Error(definition), with a suggestion, if there is none.
template <typename Entry>
const Entry& look_up(std::string_view kind, const std::vector<Entry>& entries, const std::string& name,
                     const auto& name_of_entry) {
  std::vector<std::string> names;
  for (const Entry& entry : entries) {
    names.push_back(std::invoke(name_of_entry, entry));
    if (names.back() == name) return entry;
  }
  throw Error(ErrorKind::definition, formatted("there is no {} `{}`", kind, excerpt(name)),
              suggest(name, names, "check the name in millrace.yaml"));
}

template <typename Entry>
const Entry& look_up(std::string_view kind, const std::vector<Entry>& entries, const std::string& name) {
  return look_up(kind, entries, name, &Entry::name);
}

}  // namespace millrace::app
