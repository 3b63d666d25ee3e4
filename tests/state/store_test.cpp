#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/hashing.h"
#include "state/migrations.h"
#include "state/sqlite_store.h"
#include "support/fake_clock.h"
#include "support/temp_dir.h"

namespace millrace::state {
namespace {

using testing::day;
using testing::instant;

const Target kTarget{"here", "ads"};

class Store : public ::testing::Test {
 protected:
  PendingCommit begin_commit_of(const Lease& lease, DayRange days) {
    const Part part{
        .id = random_uuid(), .target = kTarget, .account = "1", .days = days, .settled = DaySet(days), .rows = 3};
    store.add_part(lease, part);
    PendingCommit commit{.id = random_uuid(), .transfer = lease.transfer(), .target = kTarget, .parts = {part}};
    store.begin_commit(lease, commit);
    return commit;
  }

  testing::TempDir folder;
  SqliteStore store{folder.path()};
};

TEST_F(Store, OneLeasePerTransferAndEachEpochIsLater) {
  SqliteStore other(folder.path());
  auto first = store.acquire("a");
  const Fence fence = first->fence();
  EXPECT_EQ(other.acquire("a"), nullptr);
  EXPECT_NE(other.acquire("b"), nullptr);
  first.reset();
  const auto second = other.acquire("a");
  EXPECT_EQ(second->fence().writer, fence.writer);
  EXPECT_GT(second->fence().epoch, fence.epoch);
}

TEST_F(Store, ASupersededLeaseCannotWrite) {
  const auto old = store.acquire("a");
  std::filesystem::remove(folder.path() / "locks" / sha256_hex("a"));
  const auto successor = store.acquire("a");
  EXPECT_THROW(begin_commit_of(*old, {}), Error);
  EXPECT_NO_THROW(begin_commit_of(*successor, {}));
}

TEST_F(Store, RunsComeBackWholeAndDeadOnesAsFailed) {
  auto lease = store.acquire("a");
  const millrace::Run run{
      .id = "r1",
      .transfer = "a",
      .started_at = instant("2026-03-01T06:00:00.5Z"),
      .tables = {
          {"ads", Mode::full_append, {{Severity::note, "名"}}, {{"1", {1, 2, 3, 4}, {{.message = "m", .fix = "f"}}}}}}};
  store.save_run(run);
  EXPECT_EQ(store.runs("", "r", 5), std::vector{run});
  EXPECT_TRUE(store.runs("b", "", 5).empty());
  lease.reset();
  EXPECT_EQ(store.runs("a", "", 5).at(0).status, RunStatus::failed);
  lease = store.acquire("a");
  EXPECT_EQ(store.runs("a", "", 5).at(0).status, RunStatus::failed);
}

TEST_F(Store, OfTwoRacingClaimsOneWins) {
  const auto a = store.acquire("a");
  const auto b = store.acquire("b");
  store.take_claims(*a, kTarget, {{.account = "1"}});
  EXPECT_THROW(store.take_claims(*b, kTarget, {{.account = "2"}, {.account = "1"}}), Error);
  EXPECT_EQ(store.claims(kTarget).size(), 1U);

  store.take_claims(*b, kTarget, {{.account = "1", .expected_holder = "a"}});
  EXPECT_THROW(begin_commit_of(*a, {}), Error);
}

TEST_F(Store, AnAbandonedCommitKeepsItsParts) {
  const auto lease = store.acquire("a");
  const PendingCommit commit = begin_commit_of(*lease, {day("2026-03-01"), day("2026-03-09")});
  EXPECT_EQ(store.pending_commits(kTarget), std::vector{commit});
  EXPECT_TRUE(store.parts("a").empty());
  store.abandon_commit(commit.id);
  EXPECT_EQ(store.parts("a"), commit.parts);
}

TEST_F(Store, ABlockIsSharedAndNeverShortened) {
  store.block("meta", instant("2026-03-01T06:20:00Z"));
  store.block("meta", instant("2026-03-01T06:05:00Z"));
  EXPECT_EQ(SqliteStore(folder.path()).blocked_until("meta"), instant("2026-03-01T06:20:00Z"));
  EXPECT_FALSE(store.blocked_until("other"));
}

RC_GTEST_FIXTURE_PROP(Store, EachDayIsCoveredByItsLastCommit, ()) {
  const auto lease = store.acquire("a");
  store.take_claims(*lease, kTarget, {{.account = "1"}});
  std::map<Day, std::string> expected;
  for (int step = 0; step < 5; ++step) {
    const Day first(Days(*rc::gen::inRange(0, 20)));
    const DayRange days{first, first + Days(*rc::gen::inRange(0, 12))};
    const PendingCommit commit = begin_commit_of(*lease, days);
    store.confirm_commit(commit, {{"1", {{days, {.run_id = commit.id}}}}});
    store.confirm_commit(commit, {{"1", {{days, {.run_id = "a second call"}}}}});
    for (Day each = days.first; each <= days.last; each += Days(1)) expected[each] = commit.id;
  }
  std::map<Day, std::string> covered;
  const Claims claims = store.claims(kTarget);
  for (const Span& span : claims.at("1").spans) {
    for (Day each = span.days.first; each <= span.days.last; each += Days(1)) {
      RC_ASSERT(covered.emplace(each, span.origin.run_id).second);
    }
  }
  RC_ASSERT(bool(covered == expected));
}

TEST(StateMigrations, RunInOrderAllOrNoneAndRefuseALaterFormat) {
  const testing::TempDir folder;
  Database database(folder.path() / "state");
  const std::vector<std::string_view> steps{"CREATE TABLE t (a)", "ALTER TABLE t ADD COLUMN b DEFAULT 'new'",
                                            "nonsense"};
  migrate(database, std::span(steps).first(1));
  database.execute("INSERT INTO t VALUES ('kept')");

  EXPECT_THROW(migrate(database, steps), Error);
  EXPECT_EQ(database.query_text("PRAGMA user_version"), "1");
  migrate(database, std::span(steps).first(2));
  EXPECT_EQ(database.query_text("SELECT a || b FROM t"), "keptnew");
  EXPECT_THROW(migrate(database, std::span(steps).first(1)), Error);
}

}  // namespace
}  // namespace millrace::state
