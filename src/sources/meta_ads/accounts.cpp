#include "sources/meta_ads/accounts.h"

#include <set>

#include "base/format.h"
#include "sources/meta_ads/graph_api.h"
#include "sources/meta_ads/graph_replies.h"

namespace millrace::meta_ads {
namespace {

constexpr std::size_t kLongestId = 32;

std::string status_in_words(int status) {
  switch (status) {
    case 1: return "active";
    case 2: return "disabled";
    case 3: return "unsettled";
    case 7: return "in risk review";
    case 8: return "pending settlement";
    case 9: return "in grace period";
    case 100: return "closing";
    case 101: return "closed";
    default: return formatted("unknown ({})", status);
  }
}

Account read_account(kit::Json row) {
  const auto id = canonical_account_id(row["id"].text());
  if (!id) throw Error(ErrorKind::bad_data, "Meta listed an account with no usable id", "run again later");
  return {.id = *id,
          .name = row["name"].text(),
          .currency = row["currency"].text(),
          .timezone = row["timezone_name"].text(),
          .status = status_in_words(code_in(row["account_status"]))};
}

}  // namespace

bool is_object_id(std::string_view text) {
  return !text.empty() && text.size() <= kLongestId && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::optional<std::string> canonical_account_id(std::string_view text) {
  std::string id = to_lower(trim(text));
  if (id.starts_with("act_")) id.erase(0, 4);
  return is_object_id(id) ? std::optional(id) : std::nullopt;
}

std::vector<Account> list_accounts(GraphApi& api, const std::stop_token& stop) {
  std::vector<Account> accounts;
  std::set<std::string> seen;
  require(api.read_list({.stop = stop}, "me/adaccounts", {{"fields", "id,name,currency,timezone_name,account_status"}},
                        LargePage::shrink, [&](std::span<const kit::Json> rows) {
                          for (const kit::Json row : rows) {
                            Account account = read_account(row);
                            if (seen.insert(account.id).second) accounts.push_back(std::move(account));
                          }
                        }));
  return accounts;
}

}  // namespace millrace::meta_ads
