#include "../cli/process.h"

#include <csignal>

#include "served.h"

namespace millrace::testing {
namespace {

// The real program, serving on a free port until it is signalled.
class Serving {
 public:
  Serving(const Scene& scene, Words command = {"serve"}) : folder_(scene.folder) {
    std::filesystem::remove(folder_.path() / ".millrace/server.url");
    command.append_range(Words{"--port", "0"});
    process_.emplace(scene, command);
    eventually([&] { return !url().empty(); });
    const std::string token(trim(run_millrace(scene, {"token", "create", "test", "--admin"}).out));
    admin = {std::stoi(split(url(), ':').back()), bearing(token)};
  }
  Serving(const Serving&) = delete;
  Serving& operator=(const Serving&) = delete;
  ~Serving() {
    if (process_) end(SIGKILL);
  }

  [[nodiscard]] std::string url() const { return folder_.read(".millrace/server.url"); }
  Outcome end(int signal) {
    ::kill(process_->id(), signal);
    const Outcome outcome = process_->wait();
    process_.reset();
    return outcome;
  }

  Client admin;

 private:
  const TempDir& folder_;
  std::optional<Process> process_;
};

class StoppedMidRun : public ::testing::TestWithParam<int> {};

TEST_P(StoppedMidRun, TheNextServerEndsWithTheRowsOfAnUndisturbedRun) {
  const std::string rows = "SELECT * EXCLUDE (_detrics_sync_id, _detrics_synced_at) FROM ads";
  Scene undisturbed(2, 3);
  Scene scene(2, 3);
  for (Scene* each : {&undisturbed, &scene}) each->define(ads_table("since 2026-01-01"));
  undisturbed.sync();

  Gate gate(scene.meta, "2026-01-01");
  Serving first(scene);
  gate.wait_for_arrival();
  eventually([&] { return first.admin.get("activity").body.contains(R"("pieces_done":4)"); });
  Wire idle(first.admin.port);
  const Outcome outcome = first.end(GetParam());
  EXPECT_EQ(outcome.status, GetParam() == SIGKILL ? -SIGKILL : 0);
  for (const std::string& line : split(trim(outcome.err), '\n')) EXPECT_TRUE(Json::accept(line)) << line;
  EXPECT_THAT(outcome.out, HasSubstr(first.url() + "/setup#"));
  EXPECT_THAT(outcome.err, Not(HasSubstr(std::string(trim(split(outcome.out, '#').back())))));

  gate.open();
  scene.meta.clear_requests();
  Serving second(scene);
  eventually([&] { return second.admin.last_run()["status"] == "success"; });
  const Json runs = second.admin.get("runs").json["items"];
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[1]["interrupted"], true);
  EXPECT_EQ(runs[1]["status"], GetParam() == SIGKILL ? "failed" : "cancelled");
  EXPECT_EQ(second.end(SIGTERM).status, 0);
  EXPECT_EQ(scene.rows(rows), undisturbed.rows(rows));
  EXPECT_EQ(scene.fetched_days(), DaySet(days("2026-01-01", "2026-01-31")));
}

INSTANTIATE_TEST_SUITE_P(By, StoppedMidRun, ::testing::Values(SIGTERM, SIGINT, SIGKILL));

TEST(Serve, StartsInAnEmptyFolderAndFollowsTheCommandLineAtOnce) {
  const Scene scene;
  EXPECT_EQ(run_millrace(scene, {"token", "list"}).status, 2);
  Serving serving(scene);
  EXPECT_THAT(serving.url(), ::testing::StartsWith("http://127.0.0.1:"));
  EXPECT_THAT(serving.admin.edit("PUT", "connections/meta", R"({"platform": "meta_ads"})"), has_status(201));

  const Outcome second = run_millrace(scene, {"serve", "--port", "0"});
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("another `millrace serve`"));

  const auto set_password = [&](const std::string& password) {
    const std::string link = Json::parse(run_millrace(scene, {"reset-password", "--json"}).out)["setup_link"];
    EXPECT_THAT(link, ::testing::StartsWith(serving.url() + "/setup#"));
    return serving.admin.post("setup", dump({{"secret", split(link, '#').back()}, {"password", password}}));
  };
  const Client browser = serving.admin.with(cookies_from(set_password("the first password")));
  EXPECT_THAT(browser.get("session"), has_status(200));
  EXPECT_THAT(set_password("the second password"), has_status(200));
  EXPECT_THAT(browser.get("session"), has_status(401));

  const std::string id = Json::parse(run_millrace(scene, {"token", "list", "--json"}).out).at(0).at("id");
  EXPECT_EQ(run_millrace(scene, {"token", "revoke", id}).status, 0);
  EXPECT_THAT(serving.admin.get("session"), has_status(401));
  EXPECT_EQ(run_millrace(scene, {"token", "revoke", id}).status, 2);
}

TEST(Serve, TheDemoStaysUpWithItsSandbox) {
  const Scene scene;
  Serving demo(scene, {"demo", "--serve"});
  EXPECT_THAT(demo.admin.post("test"), AllOf(holds("3 accounts"), Not(holds(R"("ok":false)"))));
  EXPECT_EQ(demo.admin.last_run("meta_to_local")["status"], "success");
  const Outcome outcome = demo.end(SIGINT);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("Spend by campaign"), HasSubstr("Millrace is serving at")));
}

}  // namespace
}  // namespace millrace::testing
