#include <gmock/gmock.h>

#include "graph_client.h"

namespace millrace::sandbox::meta {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// 30 rows in three pages.
TextMap three_days() {
  return {{"level", "ad"},
          {"time_increment", "1"},
          {"time_range", time_range("2026-03-01", "2026-03-03")},
          {"limit", "10"}};
}

class Faults : public SandboxTest {
 public:
  Faults() : SandboxTest({.shape = MetaShape::uniform, .accounts = 2}) {}

  Answer first_page() { return client.get(kUniformInsights, three_days()); }
  Answer page_after(const Answer& page) {
    auto params = three_days();
    params["after"] = page.body()["paging"]["cursors"]["after"];
    return client.get(kUniformInsights, params);
  }
  std::vector<json> all_rows() { return client.rows(kUniformInsights, three_days()); }
  std::string start_job() { return client.post(kUniformInsights, three_days()).body()["report_run_id"]; }
  std::string progress(const std::string& job) {
    const auto body = client.get(job).body();
    return body.value("async_status", "") + " " + body["async_percent_completion"].dump();
  }
};

TEST_F(Faults, ApplyOnlyWhereAndWhenTheyAreAimed) {
  const auto id = sandbox.add_fault(GraphError{.status = 200, .code = 2, .subcode = 9},
                                    {.account = "1001",
                                     .endpoint = Endpoint::insights,
                                     .when = [](const Request& request) { return request.level == "ad"; },
                                     .skip = 1,
                                     .times = 2});
  std::vector<std::string> errors;
  for (int round = 0; round < 4; ++round) {
    EXPECT_EQ(client.get("act_1002/insights", three_days()).error(), "none");
    EXPECT_EQ(client.get(kUniformInsights).error(), "none");
    EXPECT_EQ(client.post(kUniformInsights, three_days()).error(), "none");
    errors.push_back(first_page().error());
  }
  EXPECT_THAT(errors, ElementsAre("none", "2/9", "2/9", "none"));
  EXPECT_EQ(sandbox.times_applied(id), 2);
}

TEST_F(Faults, ReplaceOrSpoilTheReply) {
  const auto whole = first_page().text;
  const auto once = [&](Fault fault) {
    sandbox.add_fault(std::move(fault), {.times = 1});
    return first_page();
  };
  EXPECT_THAT(once(HtmlPage{}).text, StartsWith("<!DOCTYPE"));
  EXPECT_EQ(once(RawReply{.status = 429, .headers = {{"Retry-After", "7"}}}).headers["Retry-After"], "7");
  EXPECT_EQ(once(CutBody{}).status, 0);
  EXPECT_EQ(once(CutBody{.honest_length = true}).text, whole.substr(0, whole.size() / 2));
  EXPECT_EQ(once(DropConnection{}).status, 0);
  EXPECT_EQ(once(ExpiredToken{}).error(), "190/463");
  EXPECT_EQ(once(PermissionDenied{}).status, 403);
  EXPECT_EQ(once(EmptyAnswer{}).text, R"({"data":[]})");
  EXPECT_TRUE(once(VersionWarning{}).headers.contains("X-Ad-Api-Version-Warning"));
  EXPECT_EQ(once(Usage{.account_percent = 80}).header("x-fb-ads-insights-throttle")["acc_id_util_pct"], 80);
  EXPECT_THAT(once(ForeignNextLink{"http://127.0.0.1:1"}).text, HasSubstr(R"("next":"http://127.0.0.1:1/v27.0/)"));
  EXPECT_EQ(first_page().text, whole);
}

TEST_F(Faults, RetireAFieldUntilCleared) {
  const auto id = sandbox.add_fault(RetiredField{"clicks"});
  EXPECT_EQ(client.get(kUniformInsights, {{"fields", "inline_link_clicks"}}).error(), "none");
  EXPECT_THAT(client.get(kUniformInsights, {{"fields", "spend,clicks"}}).text, HasSubstr("clicks is not valid"));
  sandbox.clear_fault(id);
  EXPECT_EQ(client.get(kUniformInsights, {{"fields", "spend,clicks"}}).error(), "none");
}

TEST_F(Faults, DisturbPaging) {
  auto rows = all_rows();
  const auto empty = sandbox.add_fault(EmptyPage{}, {.skip = 1, .times = 2});
  EXPECT_EQ(all_rows(), rows);
  EXPECT_EQ(sandbox.times_applied(empty), 2);

  sandbox.add_fault(RepeatedObject{}, {.times = 1});
  rows.insert(rows.begin() + 10, json(rows.at(9)));
  EXPECT_EQ(all_rows(), rows);

  sandbox.add_fault(PagingLoop{}, {.skip = 1});
  const auto second = page_after(first_page());
  EXPECT_TRUE(second.body()["paging"].contains("next"));
  EXPECT_EQ(page_after(second).text, second.text);
}

TEST_F(Faults, BlockOneAccountByTheClock) {
  sandbox.add_fault(Throttle{.duration = 20min}, {.account = "1001"});
  EXPECT_EQ(first_page().error(), "17/2446079");
  clock.advance(5min);
  const auto refused = first_page();
  EXPECT_EQ(refused.header("x-business-use-case-usage")["1001"][0]["estimated_time_to_regain_access"], 15);
  EXPECT_EQ(refused.header("x-ad-account-usage")["reset_time_duration"], 900);
  EXPECT_EQ(client.get("act_1002/insights").error(), "none");
  clock.advance(15min);
  EXPECT_EQ(first_page().error(), "none");
  EXPECT_EQ(sandbox.calls_while_blocked(), 1);
}

TEST_F(Faults, BlockTheWholeApp) {
  sandbox.add_fault(Throttle{.whole_app = true});
  EXPECT_EQ(first_page().header("x-app-usage")["call_count"], 100);
  EXPECT_EQ(client.get("me/adaccounts").error(), "4/1504022");
  sandbox.clear_faults();
  EXPECT_EQ(first_page().error(), "none");
}

TEST_F(Faults, RefuseTooMuchData) {
  sandbox.add_fault(DirectRowLimit{.rows = 30});
  sandbox.add_fault(JobRowLimit{.rows = 30});
  EXPECT_EQ(all_rows().size(), 30);

  sandbox.add_fault(DirectRowLimit{.rows = 29, .good_pages = 1});
  const auto first = first_page();
  EXPECT_EQ(first.status, 200);
  EXPECT_THAT(page_after(first).text, HasSubstr("reduce the amount of data"));
  EXPECT_EQ(progress(start_job()), "Job Completed 100");

  sandbox.add_fault(JobRowLimit{.rows = 29});
  EXPECT_EQ(client.get(start_job()).body()["error_subcode"], 1487534);

  sandbox.add_fault(EntityPageLimit{.limit = 50});
  EXPECT_EQ(client.get("act_1001/ads", {{"limit", "51"}}).status, 500);
  EXPECT_EQ(client.get("act_1001/ads", {{"limit", "50"}}).status, 200);
}

TEST_F(Faults, JobsTakeClockTimeAndKeepTheirRows) {
  const auto rows = all_rows();
  sandbox.add_fault(JobFault{.duration = 10min});
  const auto job = start_job();
  EXPECT_EQ(progress(job), "Job Not Started 0");
  clock.advance(5min);
  EXPECT_EQ(progress(job), "Job Running 50");
  EXPECT_EQ(client.get(job + "/insights").error(), "100");
  clock.advance(5min);
  sandbox.restate("1001", {day("2026-03-01"), day("2026-03-03")});
  EXPECT_EQ(progress(job), "Job Completed 100");
  EXPECT_EQ(client.rows(job + "/insights"), rows);
  clock.advance(Days(30));
  EXPECT_EQ(client.get(job).error(), "100/33");
}

TEST_F(Faults, LongJobsFailAreSkippedOrHang) {
  sandbox.add_fault(JobFault{.outcome = JobOutcome::fails, .above_days = 3});
  EXPECT_EQ(progress(start_job()), "Job Completed 100");
  for (const auto outcome : {JobOutcome::fails, JobOutcome::skipped, JobOutcome::hangs}) {
    sandbox.add_fault(JobFault{.outcome = outcome, .above_days = 2}, {.times = 1});
  }
  EXPECT_EQ(progress(start_job()), "Job Failed 0");
  EXPECT_EQ(progress(start_job()), "Job Skipped 0");
  const auto hanging = start_job();
  clock.advance(Days(1));
  EXPECT_EQ(progress(hanging), "Job Running 100");
}

}  // namespace
}  // namespace millrace::sandbox::meta
