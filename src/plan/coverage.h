#pragma once

#include <concepts>
#include <string>
#include <vector>

#include "model/coverage.h"
#include "model/destination.h"

namespace millrace::plan {

DaySet days_where(const std::vector<Span>& spans, const std::predicate<const Span&> auto& wanted) {
  DaySet days;
  for (const Span& span : spans) {
    if (wanted(span)) days.add(span.days);
  }
  return days;
}

DaySet loaded_days(const std::vector<Span>& spans);
DaySet settled_days(const std::vector<Span>& spans);
DaySet outdated_days(const std::vector<Span>& spans, const std::string& definition);

// Days that had rows before a commit, and for which the platform now gave none.
DaySet emptied_days(const Part& part, const Receipt& receipt);

// What a loaded part covers. Emptied days stay unsettled, so that a later run asks again.
std::vector<Span> spans_of(const Part& part, const Receipt& receipt);

}  // namespace millrace::plan
