#include <csignal>

#include "harness/matchers.h"
#include "plan/coverage.h"
#include "process.h"

namespace millrace::testing {
namespace {

namespace fs = std::filesystem;

struct Case {
  std::string name;
  std::string mode;
  bool first_run = false;
  Words command{"sync"};
};

void PrintTo(const Case& each, std::ostream* out) {
  *out << each.name;
}

class KilledAtEachStep : public ::testing::TestWithParam<Case> {
 protected:
  KilledAtEachStep() {
    scene.define(ads_table("35 days"), mode(GetParam().mode) + ", refresh_window: 3");
    if (!GetParam().first_run) {
      scene.sync();
      scene.pass_days(30);
      scene.meta.restate("1001", days("2026-01-01", "2026-03-31"));
    }
    fs::copy(scene.folder.path(), saved_.path(), fs::copy_options::recursive);
  }

  void start_over() {
    fs::remove_all(scene.folder.path());
    fs::copy(saved_.path(), scene.folder.path(), fs::copy_options::recursive);
  }

  Rows contents() {
    if (scene.rows("FROM duckdb_tables() WHERE table_name = 'ads'").empty()) return {};
    return scene.rows("SELECT * EXCLUDE (_detrics_sync_id, _detrics_synced_at) FROM ads");
  }

  // The days of each account that the killed run had sealed or loaded.
  std::map<std::string, DaySet> finished_days(StateStore& state, const std::string& run_id) {
    const Target target{"duckdb:main:warehouse.duckdb", "ads"};
    auto parts = state.parts("t");
    for (const auto& commit : state.pending_commits(target)) parts.append_range(commit.parts);
    std::map<std::string, DaySet> finished;
    for (const Part& part : parts) finished[part.account].add(part.days);
    for (const auto& [account, claim] : state.claims(target)) {
      finished[account].add(
          plan::days_where(claim.spans, [&](const Span& span) { return span.origin.run_id == run_id; }));
    }
    return finished;
  }

  Scene scene{2, 2};

 private:
  TempDir saved_;
};

TEST_P(KilledAtEachStep, TheNextSyncEndsAsAnUndisturbedRunWould) {
  const Rows before = contents();
  ASSERT_EQ(run_millrace(scene, GetParam().command).status, 0);
  const Rows undisturbed = contents();
  ASSERT_NE(undisturbed, before);

  std::set<std::int64_t> calls_to_finish;
  for (int step = 1;; ++step) {
    SCOPED_TRACE("killed at step " + std::to_string(step));
    start_over();
    const Outcome killed =
        Process(scene, GetParam().command, {"LD_PRELOAD=" KILLER_LIBRARY, "KILL_AT_STEP=" + std::to_string(step)})
            .wait();
    if (killed.status == 0) break;
    ASSERT_EQ(killed.status, -SIGKILL) << killed.err;
    ASSERT_THAT(contents(), ::testing::AnyOf(before, undisturbed));

    auto workspace = scene.open();
    const auto runs = workspace->state().runs("t", "", 1);
    const bool was_interrupted = !runs.empty() && runs[0].status == RunStatus::failed;
    // Killed after it recorded its success, the run is over. Killed before it took on its work, it never began.
    if (!was_interrupted && contents() == undisturbed) continue;
    const bool had_begun = !workspace->state().attempts("t").empty();
    auto finished = finished_days(workspace->state(), was_interrupted ? runs[0].id : "");
    workspace.reset();

    scene.meta.clear_requests();
    const Outcome next = run_millrace(scene, had_begun ? Words{"sync"} : GetParam().command);
    ASSERT_EQ(next.status, 0) << next.err;
    ASSERT_EQ(contents(), undisturbed);
    ASSERT_THAT(scene.spool_files(), IsEmpty());
    for (const auto& [account, sealed] : finished) ASSERT_EQ(to_text(scene.fetched_days(account).within(sealed)), "");
    calls_to_finish.insert(std::ranges::count_if(scene.meta.requests(), &meta::Request::is_data_call));
  }
  // Kills fell before any chunk was finished, between chunks, and after the last.
  EXPECT_GE(calls_to_finish.size(), 3U);
  EXPECT_TRUE(calls_to_finish.contains(0));
}

INSTANTIATE_TEST_SUITE_P(Modes, KilledAtEachStep,
                         ::testing::Values(Case{"incremental", "incremental"}, Case{"full_refresh", "full_refresh"},
                                           Case{"full_append", "full_append"}, Case{"daily_snapshot", "daily_snapshot"},
                                           Case{"first_incremental", "incremental", true},
                                           Case{"first_full_append", "full_append", true},
                                           Case{"remove", "incremental", false, {"resync", "t", "--remove", "--yes"}}),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace millrace::testing
