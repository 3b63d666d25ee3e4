#include "plan/coverage.h"

#include <algorithm>

namespace millrace::plan {

DaySet loaded_days(const std::vector<Span>& spans) {
  return days_where(spans, [](const Span&) { return true; });
}

DaySet settled_days(const std::vector<Span>& spans) {
  return days_where(spans, [](const Span& span) { return span.settled; });
}

DaySet outdated_days(const std::vector<Span>& spans, const std::string& definition) {
  return days_where(spans, [&](const Span& span) { return span.origin.definition != definition; });
}

DaySet emptied_days(const Part& part, const Receipt& receipt) {
  const auto deletion = receipt.deleted.find(part.account);
  if (deletion == receipt.deleted.end()) return {};
  const DaySet unanswered = DaySet(part.days).without(part.answered);
  const bool rows_have_days = !deletion->second.days.empty();
  return rows_have_days ? unanswered.within(deletion->second.days) : unanswered;
}

std::vector<Span> spans_of(const Part& part, const Receipt& receipt) {
  std::vector<Span> spans;
  const auto add = [&](const DaySet& days, bool settled, bool emptied) {
    for (const DayRange range : days.ranges()) spans.push_back({range, part.origin, settled, emptied});
  };
  const DaySet emptied = emptied_days(part, receipt);
  add(emptied, false, true);
  add(part.settled.without(emptied), true, false);
  add(DaySet(part.days).without(part.settled).without(emptied), false, false);
  return spans;
}

}  // namespace millrace::plan
