#include "cli/messages.h"

#include <algorithm>
#include <ranges>

#include "app/workspace.h"
#include "base/format.h"

namespace millrace::cli {

void print_diagnostic(std::ostream& out, const Diagnostic& diagnostic, const std::string& subject) {
  std::string text;
  if (diagnostic.line > 0) text = formatted("{}:{}: ", app::kDefinitionsFile, diagnostic.line);
  text += formatted("{}: ", name_of(diagnostic.severity));
  if (!subject.empty()) text += printable(subject) + ": ";
  text += join(split(trim(diagnostic.message), '\n') | std::views::transform(printable), "\n    ") + "\n";
  if (!diagnostic.fix.empty()) text += "  fix: " + printable(diagnostic.fix) + "\n";
  out << text;
}

void print_diagnostics(std::ostream& out, const Diagnostics& diagnostics, const std::string& subject) {
  for (const Diagnostic& diagnostic : diagnostics) print_diagnostic(out, diagnostic, subject);
}

void print_account_diagnostics(std::ostream& out, const std::map<std::string, Diagnostics>& by_account,
                               const std::string& table) {
  using Group = std::pair<Diagnostic, std::vector<std::string>>;
  std::vector<Group> groups;
  for (const auto& [account, diagnostics] : by_account) {
    for (const Diagnostic& diagnostic : diagnostics) {
      const auto known = std::ranges::find(groups, diagnostic, &Group::first);
      (known == groups.end() ? groups.emplace_back(Group{diagnostic, {}}) : *known).second.push_back(account);
    }
  }
  for (const auto& [diagnostic, accounts] : groups) {
    print_diagnostic(out, diagnostic, table + ", " + describe_accounts(accounts));
  }
}

std::string describe_accounts(const std::vector<std::string>& ids) {
  constexpr std::size_t kMostNamed = 10;
  const std::string rest = ids.size() > kMostNamed ? formatted(" and {} more", ids.size() - kMostNamed) : "";
  return (ids.size() == 1 ? "account " : "accounts ") + join(ids | std::views::take(kMostNamed), ", ") + rest;
}

}  // namespace millrace::cli
