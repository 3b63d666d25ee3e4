#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "harness/matchers.h"
#include "model/json.h"
#include "process.h"

namespace millrace::testing {
namespace {

namespace fs = std::filesystem;

// Another process that has a file open as DuckDB's read-only clients do: under a shared lock.
struct FileReader {
  explicit FileReader(const fs::path& file) : id(fork()) {
    if (id == 0) {
      flock shared{.l_type = F_RDLCK};
      fcntl(open(file.c_str(), O_RDONLY), F_SETLK, &shared);
      raise(SIGSTOP);
      _exit(0);
    }
    waitpid(id, nullptr, WUNTRACED);
  }

  void end() const {
    kill(id, SIGKILL);
    waitpid(id, nullptr, 0);
  }

  pid_t id;
};

class Commands : public ::testing::Test {
 protected:
  Commands() { scene.define(ads_table(), "refresh_window: 3"); }

  Outcome run(const Words& arguments, int expected_status = 0) {
    Outcome outcome = run_millrace(scene, arguments);
    EXPECT_EQ(outcome.status, expected_status) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr(scene.meta.token())));
    return outcome;
  }

  Json json(Words arguments, int expected_status = 0) {
    arguments.emplace_back("--json");
    return Json::parse(run(arguments, expected_status).out);
  }

  [[nodiscard]] long files_in_workspace() const {
    return std::ranges::distance(fs::directory_iterator(scene.folder.path()));
  }

  Scene scene{2};
};

TEST_F(Commands, TheDemoSyncsOverHttpAndPrintsSpendByCampaign) {
  EXPECT_THAT(run({"demo"}, 2).err, HasSubstr("already exists"));
  fs::remove(scene.folder.path() / "millrace.yaml");
  run({"demo"});
  const std::string shown = run({"demo"}).out;
  const Json top = json({"query",
                         "SELECT campaign_name, sum(spend)::DOUBLE AS spend FROM campaign_daily GROUP BY campaign_id, "
                         "1 ORDER BY 2 DESC"})
                       .at(0);
  EXPECT_THAT(shown, AllOf(HasSubstr("success"), HasSubstr(top["campaign_name"].get<std::string>()),
                           HasSubstr(std::to_string(top["spend"].get<long>()))));
}

TEST_F(Commands, FiveLinesAreEnough) {
  scene.folder.write("millrace.yaml",
                     "connections:\n  meta:\n    platform: meta_ads\n    access_token: ${TOKEN}\n    base_url: " +
                         scene.meta.url() + "\ntransfers: {x: {connection: meta}}\n");
  EXPECT_THAT(run({"sync"}, 2).err, HasSubstr("TOKEN"));
  EXPECT_EQ(Process(scene, {"sync"}, {"TOKEN=" + scene.meta.token()}).wait().status, 0);
  EXPECT_EQ(scene.value("SELECT count(*), min(date) FROM meta_ads_campaign_daily"), "362 2025-09-11");
  for (const auto& entry : fs::recursive_directory_iterator(scene.folder.path())) {
    if (!entry.is_regular_file()) continue;
    EXPECT_FALSE(scene.folder.read(entry.path()).contains(scene.meta.token())) << entry.path();
  }
}

TEST_F(Commands, InitWritesAValidFileAndOverwritesNone) {
  run({"init"}, 2);
  fs::remove(scene.folder.path() / "millrace.yaml");
  EXPECT_THAT(run({"status"}, 2).err, HasSubstr("millrace init"));
  run({"init"});
  EXPECT_EQ(json({"validate"})["valid"], true);
}

TEST_F(Commands, MistakesAreAllReportedWithTheirLinesAndNothingRuns) {
  scene.define(ads_table("10 days", "metrics: [spent]"), "schedule: often");
  EXPECT_THAT(run({"validate"}, 2).err, AllOf(HasSubstr("millrace.yaml:4: error"), HasSubstr("did you mean `spend`?"),
                                              HasSubstr("millrace.yaml:6: error")));
  EXPECT_EQ(json({"sync"}, 2)["diagnostics"].size(), 2U);
  EXPECT_EQ(scene.meta.calls(), 0);
}

TEST_F(Commands, WrongUsageExitsWithTwoAndAFix) {
  for (const Words& words : std::vector<Words>{{"snyc"},
                                               {"sync", "nope"},
                                               {"sync", "--table", "adz"},
                                               {"fields", "meta"},
                                               {"resync"},
                                               {"resync", "t", "--from", "1/2/26"},
                                               {"runs", "zz"},
                                               {"resync", "t", "--from", "2026-03-02", "--to", "2026-03-01"},
                                               {"resync", "t", "--remove", "--yes", "--to", "2026-03-01"},
                                               {"query", "SELECT 1", "--format", "xml"}}) {
    EXPECT_THAT(run(words, 2).err, HasSubstr("fix: ")) << words.back();
  }
}

TEST_F(Commands, LookingAroundWritesNothing) {
  EXPECT_EQ(json({"test"}).size(), 2U);
  EXPECT_EQ(json({"accounts", "meta", "1002"}).size(), 1U);
  EXPECT_GE(json({"fields", "meta_ads"}).size(), 100U);
  EXPECT_THAT(run({"fields", "meta_ads", "SPEND"}).out, AllOf(HasSubstr("numeric"), Not(HasSubstr("thumbnail_url"))));
  EXPECT_THAT(run({"presets", "meta_ads"}).out, HasSubstr("reach_monthly"));
  const Json rows = json({"preview", "t", "ads", "--limit", "3"});
  EXPECT_EQ(rows.size(), 3U);
  EXPECT_EQ(files_in_workspace(), 1);

  run({"sync"});
  EXPECT_EQ(json({"query", "SELECT _detrics_account_id, date, ad_id, spend FROM ads WHERE date = '" +
                               rows[0]["date"].get<std::string>() + "' ORDER BY 1"})[0],
            rows[0]);
}

TEST_F(Commands, TestNamesAnExpiredToken) {
  scene.meta.add_fault(meta::ExpiredToken{});
  EXPECT_THAT(run({"test", "meta"}, 1).err, AllOf(HasSubstr("token"), HasSubstr("fix: ")));
}

TEST_F(Commands, PlanStatusAndRunsTellTheStoryOfASync) {
  EXPECT_EQ(json({"plan"})[0]["tables"][0]["schema"]["create"], true);
  EXPECT_FALSE(fs::exists(scene.folder.path() / "warehouse.duckdb"));
  run({"sync"});
  scene.pass_days(10);
  EXPECT_THAT(run({"plan"}).out, AllOf(HasSubstr("accounts 1001, 1002: fetch 2026-03-09 to 2026-03-20"),
                                       HasSubstr("not yet settled: 2026-03-09 to 2026-03-10")));
  scene.meta.add_fault(meta::PermissionDenied{}, {.account = "1002"});
  const Json synced = json({"sync"}, 3).at(0);
  EXPECT_EQ(synced["rows_inserted"], 12);
  EXPECT_EQ(json({"runs"}).at(0), synced);
  EXPECT_THAT(run({"runs", synced["id"].get<std::string>().substr(0, 8)}).out,
              AllOf(HasSubstr("partial_success"), HasSubstr("error: ads, account 1002")));
  EXPECT_EQ(dump(json({"status"})[0]["tables"][0]["accounts"][1]["missing"]),
            R"([{"from":"2026-03-11","to":"2026-03-19"}])");
  EXPECT_THAT(run({"status"}).out, HasSubstr("9 days"));
}

TEST_F(Commands, RemoveShowsItsLossesAndNeedsConsent) {
  run({"sync"});
  scene.pass_days(5);
  EXPECT_THAT(run({"resync", "t", "--remove"}, 2).err,
              AllOf(HasSubstr("2026-03-01 to 2026-03-05"), HasSubstr("--yes")));
  EXPECT_EQ(scene.value("SELECT min(date) FROM ads"), "2026-03-01");
  run({"resync", "t", "--table", "ads", "--remove", "--yes"});
  EXPECT_EQ(scene.value("SELECT min(date) FROM ads"), "2026-03-06");
}

TEST_F(Commands, QueryKeepsTextAsTextAndNumbersExact) {
  const std::string sql =
      R"(SELECT '=1+1' AS a, 'x,"y"' || chr(27) AS b, -0.10::DECIMAL(38,9) AS c, NULL AS d, '' AS e, 9007199254740993 AS f)";
  EXPECT_EQ(run({"query", sql, "--format", "csv"}).out,
            "a,b,c,d,e,f\n'=1+1,\"x,\"\"y\"\"\x1b\",-0.1,,\"\",9007199254740993\n");
  EXPECT_THAT(
      run({"query", sql, "--format", "JSON"}).out,
      HasSubstr(R"({"a": "=1+1", "b": "x,\"y\"\u001b", "c": -0.1, "d": null, "e": "", "f": 9007199254740993})"));
  EXPECT_THAT(run({"query", sql}).out, HasSubstr("x,\"y\"\\x1b"));
  run({"sync"});
  run({"query", "DELETE FROM ads"}, 1);
  EXPECT_EQ(scene.value(kCount), "20");
}

TEST_F(Commands, ASecondSyncIsRefusedAndCtrlCCancelsTheFirst) {
  std::promise<void> fetching;
  std::once_flag once;
  scene.meta.on_request([&](const meta::Request& request) {
    if (request.is_data_call()) std::call_once(once, [&] { fetching.set_value(); });
  });
  scene.meta.add_fault(sandbox::Latency{std::chrono::hours(1)}, {.endpoint = meta::Endpoint::insights});
  Process first(scene, {"sync"});
  fetching.get_future().wait();
  EXPECT_THAT(run({"sync"}, 1).err, HasSubstr("already running"));
  EXPECT_EQ(json({"runs"})[0]["status"], "running");
  kill(first.id(), SIGINT);
  EXPECT_EQ(first.wait().status, 1);
  EXPECT_EQ(json({"runs"})[0]["status"], "cancelled");
}

TEST_F(Commands, AProgramThatHoldsTheWarehouseIsNamedAndTheSpoolIsKept) {
  run({"sync"});
  const FileReader reader(scene.folder.path() / "warehouse.duckdb");
  EXPECT_THAT(scene.sync(), AllOf(failed(), says("PID " + std::to_string(reader.id))));
  reader.end();
  EXPECT_THAT(scene.sync(), succeeded());
  EXPECT_THAT(scene.fetched_days().ranges(), IsEmpty());
}

TEST(Memory, StaysFlatWhenOneDayIsHuge) {
  for (const int rows : {200'000, 2'000'000}) {
    Scene scene({.shape = sandbox::MetaShape::uniform, .ads = rows, .name_length = 300, .log_requests = false},
                "2026-03-10T23:00:00Z");
    scene.define(
        "ads: {dimensions: [date, ad_id, ad_name, adset_name, campaign_name], metrics: [spend], history: 1 day}");
    const Outcome outcome = run_millrace(scene, {"sync"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_LE(outcome.peak_megabytes, 300) << rows << " rows";
    EXPECT_EQ(scene.value(kCount), std::to_string(rows));
  }
}

}  // namespace
}  // namespace millrace::testing
