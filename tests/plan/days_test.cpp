#include "plan/days.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "plan/chunks.h"
#include "plan/fingerprint.h"
#include "support/fake_clock.h"

namespace millrace::plan {
namespace {

using testing::day;

Calendar calendar(Aggregation aggregation, std::string_view today) {
  return {{.aggregation = aggregation, .retention_months = 37}, day(today)};
}

TEST(Calendar, HistoryAndWindowIncludeToday) {
  const Calendar daily = calendar(Aggregation::daily, "2026-03-16");
  EXPECT_EQ(to_text(daily.window(3)), "2026-03-14 to 2026-03-16");
  EXPECT_EQ(daily.history({History::Kind::days, 10}).size(), 10);
  EXPECT_EQ(daily.history({History::Kind::months, 12}).size(), 365);
  EXPECT_TRUE(daily.history({.kind = History::Kind::since, .since = day("2026-03-17")}).empty());
}

TEST(Calendar, RangesWidenToWholePeriodsAndClampInward) {
  EXPECT_EQ(to_text(calendar(Aggregation::weekly, "2026-03-17").window(3)), "2026-03-09 to 2026-03-17");
  EXPECT_EQ(to_text(calendar(Aggregation::monthly, "2026-03-02").window(3)), "2026-02-01 to 2026-03-02");
  const History all{.kind = History::Kind::all};
  const History too_long{History::Kind::months, 60};
  EXPECT_EQ(calendar(Aggregation::daily, "2026-03-16").history(too_long).first, day("2023-02-17"));
  EXPECT_EQ(calendar(Aggregation::weekly, "2026-03-16").history(all).first, day("2023-02-20"));
  EXPECT_EQ(calendar(Aggregation::monthly, "2026-03-16").history(too_long).first, day("2023-03-01"));
}

TEST(Calendar, ADaySettlesAtTheEdgeOfTheWindowAndNeverBeforeTwoDays) {
  const DayRange march{day("2026-03-01"), day("2026-03-16")};
  const Calendar daily = calendar(Aggregation::daily, "2026-03-16");
  EXPECT_EQ(daily.settled(march, 1).last, day("2026-03-14"));
  EXPECT_EQ(daily.settled(march, 3).last, day("2026-03-14"));
  EXPECT_EQ(daily.settled(march, 7).last, day("2026-03-10"));
  EXPECT_EQ(calendar(Aggregation::weekly, "2026-03-16").settled(march, 3).last, day("2026-03-08"));
  EXPECT_EQ(calendar(Aggregation::weekly, "2026-03-17").settled(march, 3).last, day("2026-03-15"));
}

RC_GTEST_PROP(Chunks, CoverEachDayOnceInWholePeriodsNewestFirst, ()) {
  const Query query{.aggregation = *rc::gen::element(Aggregation::daily, Aggregation::weekly, Aggregation::monthly),
                    .retention_months = 37,
                    .chunk_size = {.months = *rc::gen::inRange(1, 13)}};
  const Day today = day("2026-01-01") + Days(*rc::gen::inRange(0, 400));
  const DaySet days(Calendar(query, today).history({History::Kind::days, *rc::gen::inRange(1, 1200)}));

  Day next_end = today;
  for (const DayRange cut : cut_by_time(days, query)) {
    RC_ASSERT(bool(cut.last == next_end && !cut.empty()));
    RC_ASSERT(bool(period_of(cut.first, query.aggregation).first == cut.first));
    RC_ASSERT(cut.size() <= (31 * query.chunk_size.months) + 6);
    next_end = cut.first - Days(1);
  }
  RC_ASSERT(bool(next_end + Days(1) == days.bounds().first));
}

TEST(Chunks, ATotalIsNeverCut) {
  const DayRange year{day("2025-01-01"), day("2025-12-31")};
  EXPECT_EQ(cut_by_time(DaySet(year), {.aggregation = Aggregation::total, .chunk_size = {.months = 1}}),
            std::vector{year});
}

TEST(Chunks, HoldAFewAccountsOfOneMonth) {
  std::vector<Piece> pieces;
  for (int account = 0; account < 7; ++account) {
    pieces.push_back({std::to_string(account), {day("2026-01-01"), day("2026-01-31")}});
    pieces.push_back({std::to_string(account), {day("2026-02-01"), day("2026-02-28")}});
  }
  std::string shape;
  for (const Chunk& chunk : group_into_chunks(pieces, 5))
    shape += to_text(chunk.days.first) + "x" + std::to_string(chunk.pieces.size()) + " ";
  EXPECT_EQ(shape, "2026-02-01x5 2026-02-01x2 2026-01-01x5 2026-01-01x2 ");
}

TEST(Fingerprint, IgnoresOrderAndNothingElse) {
  const Filter brand{{{"name", FilterOp::contains, {"brand"}}}};
  const Query query{.report = "r", .fields = {{.id = "a"}, {.id = "b"}}, .local_filters = {brand}};
  EXPECT_EQ(fingerprint(query),
            fingerprint({.report = "r", .fields = {{.id = "b"}, {.id = "a"}}, .pushed_filters = {brand}}));
  for (const auto& edit :
       std::vector<std::function<void(Query&)>>{[](Query& other) { other.fields.pop_back(); },
                                                [](Query& other) { other.local_filters[0].any[0].values = {"brands"}; },
                                                [](Query& other) { other.options["windows"] = {"7d"}; },
                                                [](Query& other) { other.aggregation = Aggregation::weekly; }}) {
    Query other = query;
    edit(other);
    EXPECT_NE(fingerprint(other), fingerprint(query));
  }
}

}  // namespace
}  // namespace millrace::plan
