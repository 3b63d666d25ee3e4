#include "config/variables.h"

#include <re2/re2.h>

#include <string_view>

#include "base/format.h"

namespace millrace::config {
namespace {

constexpr std::string_view kOpening = "${";
constexpr std::string_view kLiteralOpening = "$${";

std::optional<std::string> look_up(const std::string& name, const Node& node, const Variables& variables) {
  auto value = variables.environment ? variables.environment(name) : std::nullopt;
  if (value && !trim(*value).empty()) {
    // A line break at the end comes from the file that the variable was loaded from.
    value->erase(value->find_last_not_of("\r\n") + 1);
    return value;
  }
  variables.unusable.push_back({.message = formatted("{} needs the environment variable {}, which is {}",
                                                     ticked(node.key), ticked(name), value ? "empty" : "not set"),
                                .fix = formatted("set it, as in `export {}=...`", excerpt(name)),
                                .line = node.line});
  return std::nullopt;
}

void warn_of_missing_braces(const Node& node, Findings& findings) {
  static const RE2 bare_variable(R"(\$[A-Z_][A-Z0-9_]*)");
  if (!RE2::FullMatch(node.text, bare_variable)) return;
  findings.add({.severity = Severity::warning,
                .message = ticked(node.key) + " looks like an environment variable, but is taken as it stands",
                .fix = "write `${NAME}`, with braces",
                .line = node.line});
}

}  // namespace

std::optional<std::string> expand(const Node& node, const Variables& variables, Findings& findings) {
  static const RE2 variable(R"(\$\{([A-Za-z_]\w*)\})");
  warn_of_missing_braces(node, findings);
  std::string expanded;
  bool complete = true;
  for (std::string_view rest = node.text; !rest.empty();) {
    if (rest.starts_with(kLiteralOpening)) {
      expanded += kOpening;
      rest.remove_prefix(kLiteralOpening.size());
    } else if (!rest.starts_with(kOpening)) {
      expanded += rest.front();
      rest.remove_prefix(1);
    } else if (std::string name; RE2::Consume(&rest, variable, &name)) {
      const auto value = look_up(name, node, variables);
      complete = complete && value;
      expanded += value.value_or("");
    } else {
      findings.error(node.line, ticked(node.key) + " has a `${` that starts no variable",
                     "write `${NAME}` with letters, digits and underscores only, or `$${` for a literal `${`");
      return std::nullopt;
    }
  }
  return complete ? std::optional(expanded) : std::nullopt;
}

void warn_of_variables(const Node& node, Findings& findings) {
  if (!node.text.contains(kOpening)) return;
  findings.add(
      {.severity = Severity::warning,
       .message = "`${...}` is taken as it stands here",
       .fix = "write the value itself; variables work in connections, destinations, notifications and `server`",
       .line = node.line});
}

}  // namespace millrace::config
