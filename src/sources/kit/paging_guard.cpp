#include "sources/kit/paging_guard.h"

#include "base/error.h"
#include "base/format.h"

namespace millrace::kit {
namespace {

// Platforms that filter after paging send some empty pages, but not without end.
constexpr int kMostEmptyPagesInARow = 25;

[[noreturn]] void refuse(std::string_view what) {
  throw Error(ErrorKind::bad_data, formatted("paging cannot be trusted: {}", what), "run again later");
}

}  // namespace

void PagingGuard::check_page(std::span<const Json> rows) {
  if (rows.empty()) {
    if (++empty_in_a_row_ > kMostEmptyPagesInARow) refuse("empty pages keep coming");
    return;
  }
  empty_in_a_row_ = 0;
  const std::string outline = formatted("{} {} {}", rows.size(), rows.front().text(), rows.back().text());
  if (!pages_.insert(std::hash<std::string>{}(outline)).second) refuse("the same page came twice");
}

void PagingGuard::check_cursor(const std::string& cursor) {
  if (cursor.empty()) refuse("a page says that more follow, but gives no cursor");
  if (!cursors_.insert(cursor).second) refuse("the same cursor came twice");
}

}  // namespace millrace::kit
