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
  return DaySet(part.days).within(deletion->second.days).without(part.answered);
}

std::vector<Span> spans_of(const Part& part, const Receipt& receipt) {
  const DaySet settled = part.settled.without(emptied_days(part, receipt));
  const DaySet open = DaySet(part.days).without(settled);
  std::vector<Span> spans;
  for (const DayRange days : settled.ranges()) spans.push_back({days, part.origin, true});
  for (const DayRange days : open.ranges()) spans.push_back({days, part.origin, false});
  return spans;
}

}  // namespace millrace::plan
