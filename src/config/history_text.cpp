#include "config/history_text.h"

#include <re2/re2.h>

#include "base/format.h"
#include "base/text.h"

namespace millrace::config {

std::optional<History> parse_history(std::string_view text) {
  // A century at most, which keeps date arithmetic far from overflow.
  constexpr int kMostDays = 36'500;
  constexpr int kMostMonths = 1'200;
  static const RE2 span(R"((\d+)\s*(day|month)s?)");
  static const RE2 since(R"(since\s+((?:19|20)\S+))");

  const std::string lower = to_lower(trim(text));
  if (lower == "all") return History{.kind = History::Kind::all};
  std::string word;
  if (RE2::FullMatch(lower, since, &word)) {
    return parse_day(word).transform([](Day day) { return History{.kind = History::Kind::since, .since = day}; });
  }
  int count = 0;
  if (!RE2::FullMatch(lower, span, &count, &word)) return std::nullopt;
  const bool in_days = word == "day";
  if (count < 1 || count > (in_days ? kMostDays : kMostMonths)) return std::nullopt;
  return History{.kind = in_days ? History::Kind::days : History::Kind::months, .count = count};
}

std::string to_text(const History& history) {
  const std::string_view plural = history.count == 1 ? "" : "s";
  switch (history.kind) {
    case History::Kind::days: return formatted("{} day{}", history.count, plural);
    case History::Kind::months: return formatted("{} month{}", history.count, plural);
    case History::Kind::since: return "since " + millrace::to_text(history.since);
    case History::Kind::all: break;
  }
  return "all";
}

}  // namespace millrace::config
