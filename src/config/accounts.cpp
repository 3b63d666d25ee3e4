#include "config/accounts.h"

#include <algorithm>
#include <set>

#include "base/format.h"

namespace millrace::config {
namespace {

bool is_all(const Node& node) {
  if (node.kind == Node::Kind::list) return node.children.size() == 1 && is_all(node.children.front());
  return equal_ignoring_case(trim(node.text), "all");
}

// Two spellings of one account count once.
Words read_ids(const Node& node, const Platform& platform, Findings& findings) {
  Words ids;
  std::set<std::string> seen;
  for (const Node& item : read_items(node, findings)) {
    const auto id = read_text(item, findings).and_then([&](const std::string& text) {
      return read_account_id(text, item.line, platform, findings);
    });
    if (id && seen.insert(*id).second) ids.push_back(*id);
  }
  return ids;
}

}  // namespace

std::optional<std::string> read_account_id(const std::string& text, int line, const Platform& platform,
                                           Findings& findings) {
  auto id = platform.canonical_account_id(trim(text));
  if (!id) {
    findings.error(line, formatted("{} is not an account id of {}", ticked(text), platform.info().name),
                   text.contains("${") ? "write the id itself; variables work in connections and destinations"
                                       : "`millrace accounts CONNECTION` lists the ids");
  }
  return id;
}

AccountSelection read_accounts(const Keys& keys, const Platform& platform, Findings& findings) {
  const auto errors = findings.error_count();
  AccountSelection selection;
  if (const Node* exclude = keys.find("exclude")) {
    selection.excluded.insert_range(read_ids(*exclude, platform, findings));
  }
  if (const Node* accounts = keys.find("accounts"); accounts != nullptr && !is_all(*accounts)) {
    const Words ids = read_ids(*accounts, platform, findings);
    const auto is_excluded = [&](const std::string& id) { return selection.excluded.contains(id); };
    if (findings.error_count() == errors && std::ranges::all_of(ids, is_excluded)) {
      findings.error(accounts->line, "no account is selected", "write `all`, or list ids that are not excluded");
    }
    selection.listed = ids;
  }
  return findings.error_count() == errors ? selection : AccountSelection();
}

}  // namespace millrace::config
