#include "base/dates.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "base/day_set.h"
#include "support/fake_clock.h"

namespace millrace::testing {
namespace {

TEST(Dates, OnlyRealIsoDaysParse) {
  EXPECT_EQ(to_text(day("2024-02-29")), "2024-02-29");
  for (const char* text : {"2026-02-29", "2026-13-01", "2026-1-1", "01/02/2026", "2026-01-01 ", "2026--1-01", ""}) {
    EXPECT_FALSE(parse_day(text)) << text;
  }
}

TEST(Dates, InstantsNeedAnOffset) {
  for (const char* text : {"2026-12-01T09:30:00-0800", "2026-12-01T09:30:00-08:00", "2026-12-01T17:30Z"}) {
    EXPECT_EQ(to_text(instant(text)), "2026-12-01T17:30:00Z") << text;
  }
  EXPECT_EQ(to_text(instant("2026-12-01T17:30:00.25Z")), "2026-12-01T17:30:00.250000Z");
  for (const char* text : {"2026-12-01T09:30:00", "2026-12-01", "2026-12-01T25:00:00Z", "2026-12-01T09:30:00Zx"}) {
    EXPECT_FALSE(parse_instant(text)) << text;
  }
}

TEST(Dates, MonthsEndOnTheLastDayTheyHave) {
  EXPECT_EQ(add_months(day("2026-03-31"), -1), day("2026-02-28"));
  EXPECT_EQ(add_months(day("2026-01-15"), -37), day("2022-12-15"));
}

TEST(Dates, ADayIsADayInItsZone) {
  const Instant now = instant("2026-06-10T18:00:00Z");
  EXPECT_EQ(day_in(*find_zone("Pacific/Auckland"), now), day("2026-06-11"));
  EXPECT_EQ(day_in(*find_zone("america/los_angeles"), now), day("2026-06-10"));
  EXPECT_EQ(day_in(*find_zone("America/Santiago"), instant("2026-09-06T04:00:00Z")), day("2026-09-06"));
  EXPECT_NE(find_zone("Asia/Calcutta"), nullptr);
  EXPECT_EQ(find_zone("Mars/Olympus"), nullptr);
}

using Spans = std::vector<std::pair<unsigned char, unsigned char>>;

std::pair<DaySet, std::set<Day>> build(const Spans& spans) {
  std::pair<DaySet, std::set<Day>> both;
  for (const auto& [start, size] : spans) {
    const DayRange range{Day(Days(start % 64)), Day(Days((start % 64) + (size % 6) - 1))};
    both.first.add(range);
    for (Day each = range.first; each <= range.last; each += Days(1)) both.second.insert(each);
  }
  return both;
}

RC_GTEST_PROP(DaySet, AgreesWithAPlainSet, (const Spans& left_spans, const Spans& right_spans)) {
  const auto [left, plain_left] = build(left_spans);
  const auto [right, plain_right] = build(right_spans);
  RC_ASSERT(left.size() == std::ssize(plain_left));
  for (Day each; each < Day(Days(70)); each += Days(1)) {
    const bool in_left = plain_left.contains(each);
    RC_ASSERT(left.without(right).contains({each, each}) == (in_left && !plain_right.contains(each)));
    RC_ASSERT(left.within(right).contains({each, each}) == (in_left && plain_right.contains(each)));
  }
  for (std::size_t index = 1; index < left.ranges().size(); ++index) {
    RC_ASSERT(bool(left.ranges()[index - 1].last + Days(1) < left.ranges()[index].first));
  }
}

}  // namespace
}  // namespace millrace::testing
