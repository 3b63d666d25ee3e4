#include <csignal>

#include "harness/matchers.h"
#include "plan/coverage.h"
#include "process.h"

namespace millrace::testing {
namespace {

struct Case {
  std::string name;
  std::string mode;
  bool first_run = false;
  Words command{"sync"};
};

void PrintTo(const Case& each, std::ostream* out) {
  *out << each.name;
}

class KilledAtEachStep : public ::testing::TestWithParam<std::tuple<WarehouseKind, Case>> {
 protected:
  KilledAtEachStep() {
    scene.use(std::get<WarehouseKind>(GetParam()));
    scene.define(ads_table("35 days"), mode(given.mode) + ", refresh_window: 3");
    if (!given.first_run) {
      scene.sync();
      scene.pass_days(30);
      scene.meta.restate("1001", days("2026-01-01", "2026-03-31"));
    }
    copy_contents(scene.folder, saved_);
    scene.warehouse->save();
  }

  void start_over() {
    copy_contents(saved_, scene.folder);
    scene.warehouse->restore();
  }

  Rows contents() { return scene.contents("ads"); }

  // The days of each account that the killed run had sealed or loaded.
  static std::map<std::string, DaySet> finished_days(app::Workspace& workspace, const std::string& run_id) {
    StateStore& state = workspace.state();
    const Target target{workspace.definitions().destinations.at(0).location, "ads"};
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

  const Case& given = std::get<Case>(GetParam());
  Scene scene{2, 2};

 private:
  TempDir saved_;
};

TEST_P(KilledAtEachStep, TheNextSyncEndsAsAnUndisturbedRunWould) {
  const Rows before = contents();
  ASSERT_EQ(run_millrace(scene, given.command).status, 0);
  const Rows undisturbed = contents();
  ASSERT_NE(undisturbed, before);

  std::set<std::int64_t> calls_to_finish;
  for (int step = 1;; ++step) {
    SCOPED_TRACE("killed at step " + std::to_string(step));
    start_over();
    const Outcome killed =
        Process(scene, given.command, {"LD_PRELOAD=" KILLER_LIBRARY, "KILL_AT_STEP=" + std::to_string(step)}).wait();
    if (killed.status == 0) break;
    ASSERT_EQ(killed.status, -SIGKILL) << killed.err;
    ASSERT_THAT(contents(), ::testing::AnyOf(before, undisturbed));

    auto workspace = scene.open();
    const auto runs = workspace->state().runs("t", "", 1);
    const bool was_interrupted = !runs.empty() && runs[0].status == RunStatus::failed;
    // Killed after it recorded its success, the run is over. Killed before it took on its work, it never began.
    if (!was_interrupted && contents() == undisturbed) continue;
    const bool had_begun = !workspace->state().attempts("t").empty();
    auto finished = finished_days(*workspace, was_interrupted ? runs[0].id : "");
    workspace.reset();

    scene.meta.clear_requests();
    const Outcome next = run_millrace(scene, had_begun ? Words{"sync"} : given.command);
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

const std::vector<Case> kCases{{"incremental", "incremental"},
                               {"full_refresh", "full_refresh"},
                               {"full_append", "full_append"},
                               {"daily_snapshot", "daily_snapshot"},
                               {"first_incremental", "incremental", true},
                               {"first_full_append", "full_append", true},
                               {"remove", "incremental", false, {"resync", "t", "--remove", "--yes"}}};

INSTANTIATE_TEST_SUITE_P(Modes, KilledAtEachStep,
                         ::testing::Combine(::testing::ValuesIn(all_warehouses()), ::testing::ValuesIn(kCases)),
                         [](const auto& each) {
                           return std::get<0>(each.param).name + "_" + std::get<1>(each.param).name;
                         });

}  // namespace
}  // namespace millrace::testing
