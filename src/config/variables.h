#pragma once

#include <functional>
#include <optional>
#include <string>

#include "config/document.h"
#include "config/findings.h"

namespace millrace::config {

// Where `${NAME}` is looked up for one connection or destination, and where a lack is recorded.
struct Variables {
  const std::function<std::optional<std::string>(const std::string&)>& environment;
  Diagnostics& unusable;
};

// The node's text with each `${NAME}` replaced, and each `$${` as `${`. Empty if that cannot be done.
std::optional<std::string> expand(const Node& node, const Variables& variables, Findings& findings);

// For a place where nothing is expanded and any text would pass.
void warn_of_variables(const Node& node, Findings& findings);

}  // namespace millrace::config
