#include "meta_ads_test.h"

namespace millrace::testing {
namespace {

using namespace std::chrono_literals;
using meta::Endpoint;
using meta::JobFault;
using meta::JobOutcome;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class MetaAdsLargeTest : public MetaAdsTest {
 protected:
  // The rows must be those of an undisturbed read.
  void expect_same_rows_with(const std::vector<meta::Fault>& faults) {
    server.clear_faults();
    reconnect();
    const auto expected = read_table().sorted_rows();
    ASSERT_THAT(expected, Not(IsEmpty()));
    for (const auto& fault : faults) server.add_fault(fault);
    server.clear_requests();
    EXPECT_EQ(read_table().sorted_rows(), expected);
  }

  void expect_same_rows_with_limit(int rows) {
    expect_same_rows_with({meta::DirectRowLimit{.rows = rows}, meta::JobRowLimit{.rows = rows}});
  }
};

TEST_F(MetaAdsLargeTest, ARefusalAfterGoodPagesGoesToAJobAndLoadsEachRowOnce) {
  expect_same_rows_with({meta::DirectRowLimit{.rows = 100, .good_pages = 2}, JobFault{.duration = 10min}});
  EXPECT_EQ(calls_to(Endpoint::insights), 3);
  EXPECT_EQ(calls_to(Endpoint::start_job), 1);
}

TEST_F(MetaAdsLargeTest, DaysAreHalvedAndDoomedCallsAreNotRepeated) {
  expect_same_rows_with_limit(45 * 7);
  server.clear_requests();
  read_table();
  EXPECT_EQ(server.calls(), 4);
}

TEST_F(MetaAdsLargeTest, WhatOneAccountCouldNotDoIsStillTriedForAnother) {
  expect_same_rows_with({meta::DirectRowLimit{.rows = 100}});
  use_new_account("2");
  EXPECT_EQ(read_table().api_calls, 1);
}

TEST_F(MetaAdsLargeTest, WeeksAndMonthsAreNeverCut) {
  days = {.first = day("2025-12-01"), .last = day("2026-03-16")};
  for (const Aggregation aggregation : {Aggregation::weekly, Aggregation::monthly}) {
    table.aggregation = aggregation;
    expect_same_rows_with_limit(50);
  }
}

TEST_F(MetaAdsLargeTest, OneDayIsSplitDownToAdsWithItsFiltersAndWindows) {
  days.last = days.first;
  const auto truth = server.truth(account.id, days);
  server.set_status(account.id, truth.front().campaign_id, "DELETED");
  table.metrics.emplace_back("actions.purchase");
  table.options = {{"attribution_windows", {"1d_view"}}};
  table.filters = {{.any = {{"ad_id", FilterOp::not_equals, {truth.back().ad_id}}}}};
  table.dimensions.emplace_back("gender");
  expect_same_rows_with_limit(6);
}

TEST_F(MetaAdsLargeTest, ATotalIsSplitByObjectsAndNeverByDays) {
  table.dimensions = {"ad_id"};
  table.aggregation = Aggregation::total;
  expect_same_rows_with_limit(20);
  for (const auto& request : server.requests()) EXPECT_EQ(request.days, days);
}

TEST_F(MetaAdsLargeTest, ARowIsNeverPutTogetherFromFinerOnes) {
  table.dimensions = {"campaign_id", "age"};
  table.aggregation = Aggregation::total;
  server.add_fault(meta::DirectRowLimit{.rows = 3});
  server.add_fault(meta::JobRowLimit{.rows = 3});
  EXPECT_THAT(table_failure(), is_failure(ErrorKind::too_large, "2026-02-01 to 2026-02-28"));
  for (const auto& request : server.requests()) EXPECT_EQ(request.level, "campaign");
}

TEST_F(MetaAdsLargeTest, AFailedOrSkippedJobIsSubmittedAgain) {
  expect_same_rows_with({meta::DirectRowLimit{}});
  const auto expected = read_table().rows;
  server.add_fault(JobFault{.outcome = JobOutcome::fails}, {.times = 1});
  server.add_fault(JobFault{.outcome = JobOutcome::skipped}, {.times = 1});
  server.clear_requests();
  EXPECT_EQ(read_table().rows, expected);
  EXPECT_EQ(calls_to(Endpoint::start_job), 3);
}

TEST_F(MetaAdsLargeTest, AJobThatKeepsFailingIsSplit) {
  expect_same_rows_with({meta::DirectRowLimit{}, JobFault{.outcome = JobOutcome::fails, .above_days = 14}});
}

TEST_F(MetaAdsLargeTest, AJobThatCannotWorkFailsWithItsReason) {
  server.add_fault(meta::DirectRowLimit{});
  server.add_fault(JobFault{.outcome = JobOutcome::fails, .error = {.code = 200, .message = "not " + server.token()}});
  EXPECT_THAT(table_failure(), is_failure(ErrorKind::permission, "not [redacted]"));
  EXPECT_EQ(calls_to(Endpoint::start_job), 1);
}

TEST_F(MetaAdsLargeTest, CompletedIsNotDoneUntilItIsAtAHundred) {
  const sandbox::RawReply early{.body = R"({"async_status":"Job Completed","async_percent_completion":90})"};
  server.add_fault(meta::DirectRowLimit{});
  server.add_fault(early, {.endpoint = Endpoint::poll_job, .times = 2});
  read_table();
  EXPECT_EQ(calls_to(Endpoint::poll_job), 3);
}

TEST_F(MetaAdsLargeTest, AHangingJobTimesOutAndIsSplit) {
  std::string announced;
  on_announce = [&](const std::string& text) { announced += text; };
  expect_same_rows_with({meta::DirectRowLimit{}, JobFault{.outcome = JobOutcome::hangs, .above_days = 7}});
  EXPECT_EQ(calls_to(Endpoint::start_job), 6);
  EXPECT_THAT(announced, HasSubstr("waiting for the report of account 1001"));
}

TEST_F(MetaAdsLargeTest, ADayThatHangsFailsByName) {
  server.add_fault(meta::DirectRowLimit{});
  server.add_fault(JobFault{.outcome = JobOutcome::hangs});
  EXPECT_THAT(table_failure(), AllOf(is_failure(ErrorKind::transient), HasSubstr("account 1001 for 2026-02-01;")));
}

}  // namespace
}  // namespace millrace::testing
