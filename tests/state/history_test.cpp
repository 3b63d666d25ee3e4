#include <gmock/gmock.h>

#include <future>

#include "state/sqlite_store.h"
#include "support/fake_clock.h"
#include "support/temp_dir.h"

namespace millrace::state {
namespace {

using ::testing::ElementsAre;
using Ids = std::vector<std::string>;
using enum RunStatus;

const Day kStart = testing::day("2026-01-01");
const Target kTarget{"here", "ads"};

class History : public ::testing::Test {
 protected:
  // Run N starts on day N.
  void save(const std::string& transfer, const std::vector<RunStatus>& statuses) {
    for (const RunStatus status : statuses) {
      ++saved_;
      store.save_run(
          {.id = std::to_string(saved_), .transfer = transfer, .status = status, .started_at = kStart + Days(saved_)});
    }
  }

  // Through every page.
  Ids ids(RunFilter filter = {}) {
    Ids all;
    filter.limit = 2;
    do {
      const RunPage page = history.page(filter);
      for (const RunSummary& run : page.runs) all.push_back(run.id);
      filter.cursor = page.next_cursor;
    } while (filter.cursor);
    return all;
  }

  // Covers day N, as fetched on that day.
  void cover(const Lease& lease, int day, const std::string& definition, bool settled = true) {
    const PendingCommit commit{.id = std::to_string(day), .transfer = "a", .target = kTarget};
    const Day date = kStart + Days(day);
    store.begin_commit(lease, commit);
    store.confirm_commit(commit, {{"1", {{{date, date}, {definition, commit.id, date, date}, settled}}}});
  }

  testing::TempDir folder;
  SqliteStore store{folder.path()};
  RunHistory& history = store.history();

 private:
  int saved_ = 0;
};

TEST_F(History, PagesGiveEachMatchingRunOnceNewestFirst) {
  save("a", {success, failed, success});
  save("b", {failed, running, queued});
  EXPECT_THAT(ids(), ElementsAre("6", "5", "4", "3", "2", "1"));
  EXPECT_THAT(ids({.transfer = "a"}), ElementsAre("3", "2", "1"));
  EXPECT_THAT(ids({.status = failed}), ElementsAre("5", "4", "2")) << "nobody holds the lease of run 5";
  EXPECT_THAT(ids({.transfer = "a", .status = success}), ElementsAre("3", "1"));
  EXPECT_FALSE(history.page({.limit = 6}).next_cursor);
  EXPECT_TRUE(history.find("5")->interrupted);
}

TEST_F(History, ASummaryAgreesWithItsRun) {
  const Diagnostic error{.message = "m", .fix = "f", .kind = ErrorKind::permission};
  const millrace::Run run{.id = "r",
                          .transfer = "a",
                          .status = partial_success,
                          .finished_at = kStart,
                          .scheduled_for = kStart - Days(1),
                          .diagnostics = {{Severity::warning, "w"}},
                          .tables = {{.accounts = {{"1", {1, 2, 3, 4}, {error}}, {"2", {10, 20, 30, 40}}}}}};
  store.save_run(run);
  const RunSummary summary = history.find("r").value();
  EXPECT_EQ(summary, summary_of(run));
  EXPECT_EQ(summary.counts, (Counts{11, 22, 33, 44}));
  EXPECT_EQ(summary.first_error, error);
  EXPECT_EQ(summary.warnings, 1);
}

TEST_F(History, ARunLeavesTheQueueOnceAndAsTheNewest) {
  save("a", {queued, success});
  const millrace::Run ended{.id = "1", .transfer = "a", .status = failed};
  EXPECT_TRUE(history.leave_queue(ended));
  EXPECT_FALSE(history.leave_queue(ended));
  const RecentRuns recent = history.recent({"a"}).at(0);
  EXPECT_EQ(recent.last_ended->id, "1");
  EXPECT_EQ(recent.last_success->id, "2");
}

TEST_F(History, ReadersDoNotWaitForAWriter) {
  const auto lease = store.acquire("a");
  save("a", {success, running});
  const auto read = [&] {
    store.claims(kTarget);
    store.schedules().standing("a");
    history.recent({"a"});
    store.runs("", "1", 2);
    return ids();
  };
  std::future<Ids> reading;
  store.schedules().atomically([&] {
    save("a", {queued});
    reading = std::async(std::launch::async, read);
    ASSERT_EQ(reading.wait_for(std::chrono::minutes(1)), std::future_status::ready);
    EXPECT_THAT(ids(), ElementsAre("3", "2", "1"));
  });
  EXPECT_THAT(reading.get(), ElementsAre("2", "1"));
}

TEST_F(History, PruningGoesByAgeAndCountAndSparesWhatIsStillNeeded) {
  save("other", {success});
  save("a", {queued, success, success, failed, failed, failed, failed});
  history.prune("a", kStart, 3, true);
  EXPECT_THAT(ids(), ElementsAre("8", "7", "6", "4", "2", "1"));
  history.prune("a", kStart + Days(7), 100, true);
  EXPECT_THAT(ids(), ElementsAre("8", "7", "4", "2", "1"));
  history.prune("a", kStart + Days(100), 100, true);
  EXPECT_THAT(ids(), ElementsAre("8", "4", "2", "1"));
  history.prune("a", kStart + Days(100), 100, false);
  EXPECT_THAT(ids(), ElementsAre("2", "1"));
}

TEST_F(History, CompactingMergesOnlyOldSettledNeighboursOfOneDefinition) {
  const auto lease = store.acquire("a");
  store.take_claims(*lease, kTarget, {{.account = "1"}});
  for (const int day : {0, 1, 2}) cover(*lease, day, "old");
  for (const int day : {3, 4, 6, 8, 9, 10, 11, 12}) cover(*lease, day, "new");
  cover(*lease, 7, "new", false);
  for (const char* run : {"fetched nothing", "9", "newest"}) store.begin_attempt(*lease, {kTarget, run});

  history.compact(kStart + Days(11));
  std::vector<int> lengths;
  const Claims claims = store.claims(kTarget);
  for (const Span& span : claims.at("1").spans) lengths.push_back(span.days.size());
  EXPECT_THAT(lengths, ElementsAre(3, 2, 1, 1, 1, 1, 1, 1, 1));
  EXPECT_EQ(claims.at("1").spans.front().origin.run_id, "2");
  EXPECT_THAT(store.attempts("a"),
              ElementsAre(::testing::Field(&Attempt::run_id, "9"), ::testing::Field(&Attempt::run_id, "newest")));
}

}  // namespace
}  // namespace millrace::state
