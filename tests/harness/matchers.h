#pragma once

#include <gmock/gmock.h>

#include "harness/scene.h"

namespace millrace {

inline void PrintTo(const Run& run, std::ostream* out) {
  *out << name_of(run.status) << '\n' << testing::said(run);
}

namespace testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

inline auto ended_as(RunStatus status) {
  return ::testing::Field(&Run::status, status);
}
inline auto succeeded() {
  return ended_as(RunStatus::success);
}
inline auto failed() {
  return ended_as(RunStatus::failed);
}
inline auto partly_succeeded() {
  return ended_as(RunStatus::partial_success);
}
inline auto says(const std::string& text) {
  return ::testing::ResultOf(said, HasSubstr(text));
}

// A table of each ad's spend by day, named `ads`.
inline std::string ads_table(const std::string& history = "10 days", const std::string& keys = "metrics: [spend]") {
  return "ads: {dimensions: [date, ad_id], history: " + history + ", " + keys + "}";
}

inline std::string mode(std::string_view name) {
  return "tables: {ads: {mode: " + std::string(name) + "}}";
}

inline DayRange days(std::string_view first, std::string_view last) {
  return {day(first), day(last)};
}

// Matches the requests for a range that holds that day.
inline meta::Match on_day(std::string_view text) {
  return {.when = [wanted = day(text)](const meta::Request& request) {
    return request.days && request.days->contains(wanted);
  }};
}

inline const std::string kCount = "SELECT count(*) FROM ads";
inline const std::string kCountByAccount = "SELECT _detrics_account_id, count(*) FROM ads GROUP BY 1";
inline const Intent kRetain{Intent::Kind::retain};
inline const Intent kRemove{Intent::Kind::remove};

}  // namespace testing
}  // namespace millrace
