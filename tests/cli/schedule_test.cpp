#include <csignal>
#include <future>
#include <thread>

#include "harness/matchers.h"
#include "model/json.h"
#include "model/run_history.h"
#include "process.h"

namespace millrace::testing {
namespace {

class ScheduleCommands : public ::testing::Test {
 protected:
  ScheduleCommands() { scene.define(ads_table(), "schedule: daily 02:30"); }

  Outcome run(const Words& arguments, int expected_status = 0) {
    Outcome outcome = run_millrace(scene, arguments);
    EXPECT_EQ(outcome.status, expected_status) << outcome.out << outcome.err;
    return outcome;
  }

  Json json(Words arguments, int expected_status = 0) {
    arguments.emplace_back("--json");
    return Json::parse(run(arguments, expected_status).out);
  }

  // Requests for rows get no answer. The future is ready once one has come.
  std::future<void> hold_rows() {
    scene.meta.add_fault(sandbox::Latency{std::chrono::hours(1)}, {.endpoint = meta::Endpoint::insights});
    scene.meta.on_request([this](const meta::Request& request) {
      if (request.is_data_call()) std::call_once(once_, [&] { fetching_.set_value(); });
    });
    return fetching_.get_future();
  }

 private:
  std::promise<void> fetching_;
  std::once_flag once_;

 protected:
  Scene scene{1, 1, "2026-03-07T00:00:00Z"};
};

TEST_F(ScheduleCommands, ScheduleGivesTheComingRunsInTheDestinationsZone) {
  scene.folder.write("millrace.yaml", scene.folder.read("millrace.yaml") +
                                          "destinations: {here: {type: duckdb, timezone: America/New_York}}\n");
  EXPECT_EQ(dump(json({"schedule", "t", "--next", "3"})),
            R"(["2026-03-07T07:30:00Z","2026-03-08T07:00:00Z","2026-03-09T06:30:00Z"])");
  const Outcome shown = run({"schedule", "t"});
  EXPECT_THAT(shown.out, HasSubstr("Sun 2026-03-08 03:00 EDT"));
  EXPECT_THAT(shown.err, HasSubstr("no server is running"));
  for (const Words& words : std::vector<Words>{{"schedule", "t", "--next", "0"},
                                               {"schedule", "u"},
                                               {"pause"},
                                               {"pause", ""},
                                               {"resume", "u"},
                                               {"cancel", ""}}) {
    EXPECT_THAT(run(words, 2).err, HasSubstr("fix: ")) << words.front();
  }
}

TEST_F(ScheduleCommands, StatusShowsAPauseAndTheNextRun) {
  run({"sync"});
  EXPECT_EQ(json({"pause", "t"})["paused"]["automatic"], false);
  EXPECT_THAT(run({"status"}).out, AllOf(HasSubstr("paused since"), Not(HasSubstr("next run"))));
  EXPECT_EQ(json({"resume", "t"})["next_run"], "2026-03-07T02:30:00Z");
  EXPECT_THAT(run({"status"}).out, HasSubstr("next run: Sat 2026-03-07 02:30 UTC"));
}

TEST_F(ScheduleCommands, ASyncThatCannotStartLeavesAFailedRun) {
  scene.folder.write("millrace.yaml",
                     "connections: {meta: {platform: meta_ads, access_token: \"${UNSET}\", base_url: \"" +
                         scene.meta.url() + "\"}}\ntransfers: {t: {connection: meta}}\n");
  EXPECT_THAT(run({"sync"}, 2).err, HasSubstr("UNSET"));
  EXPECT_EQ(json({"status"})[0]["last_run"]["first_error"]["kind"], "definition");
}

TEST_F(ScheduleCommands, CancelStopsASyncInAnotherProcess) {
  const auto fetching = hold_rows();
  Process sync(scene, {"sync"});
  fetching.wait();
  const std::string id = json({"status"})[0]["running"]["id"];
  const std::string definitions = scene.folder.read("millrace.yaml");
  scene.folder.write("millrace.yaml", "transfers: [");
  EXPECT_EQ(json({"cancel", id.substr(0, 8)})["cancelled"][0], id);
  scene.folder.write("millrace.yaml", definitions);
  EXPECT_EQ(sync.wait().status, 1);
  EXPECT_EQ(json({"runs", id})["status"], "cancelled");
  EXPECT_THAT(run({"cancel", "t"}).out, HasSubstr("Nothing to cancel"));
}

class EndedServer : public ScheduleCommands, public ::testing::WithParamInterface<int> {};

TEST_P(EndedServer, IsCarriedOnFromAtTheNextStart) {
  scene.define(ads_table(), "schedule: manual");
  const auto fetching = hold_rows();
  Process first(scene, {"serve", "--port", "0"});
  fetching.wait();
  kill(first.id(), GetParam());
  EXPECT_EQ(first.wait().status, GetParam() == SIGTERM ? 0 : -SIGKILL);

  scene.meta.clear_faults();
  Process second(scene, {"serve", "--port", "0"});
  const auto workspace = scene.open();
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!workspace->state().history().recent({"t"})[0].last_success && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  kill(second.id(), SIGTERM);
  EXPECT_EQ(second.wait().status, 0);
  const Json runs = json({"runs"});
  ASSERT_EQ(runs.size(), 2U);
  EXPECT_EQ(runs[0]["status"], "success");
  EXPECT_EQ(runs[1]["interrupted"], true);
  EXPECT_EQ(scene.value(kCount), "10");
}

INSTANTIATE_TEST_SUITE_P(BySignal, EndedServer, ::testing::Values(SIGTERM, SIGKILL));

}  // namespace
}  // namespace millrace::testing
