#include <future>

#include "plan/migration.h"
#include "postgres_fixture.h"

namespace millrace::testing {
namespace {

const std::vector<Cells> kNewRows{{"A", "2026-03-09", "9"}};
const Rows kReplaced{"A 2026-03-09 9", "B 2026-03-02 3"};

std::future<std::string> in_background(const std::function<void()>& action) {
  return std::async(std::launch::async, failure_of, action);
}

// Does something once the old rows are deleted and the new ones sent.
Commit interrupted(Commit commit, const std::function<void()>& action) {
  commit.rows = [rows = commit.rows, action] {
    auto batch = rows();
    if (!batch) action();
    return batch;
  };
  return commit;
}

TEST_F(Postgres, ReadersSeeTheOldRowsDuringALoadAndNeitherWaitsForTheOther) {
  ads.seed();
  const auto reader = pg.connect("loader");
  reader->run("BEGIN; SELECT * FROM ads");
  Rows seen;
  ads.open()->commit(interrupted(ads.commit_of({{"A"}}, kNewRows), [&] { seen = ads.rows(); }));
  EXPECT_EQ(seen, kSeeded);
  EXPECT_EQ(ads.rows(), kReplaced);
}

TEST_F(Postgres, AMigrationBehindALongReaderLetsOtherReadersBy) {
  ads.seed().table.query.fields.push_back({"name"});
  const auto reader = pg.connect("loader");
  reader->run("BEGIN; SELECT * FROM ads");
  auto migration = in_background([&] { ads.migrate(); });
  pg.wait_for_event("relation");
  EXPECT_EQ(ads.rows(), kSeeded);
  reader->run("COMMIT");
  EXPECT_EQ(migration.get(), "no failure");
  EXPECT_EQ(ads.rows("SELECT count(name) FROM ads"), Rows{"0"});
}

TEST_F(Postgres, WritersThatAllFoundNothingCreateEverythingOnce) {
  const Migration creation = plan::plan_migration(ads.table, {});
  std::vector<std::future<std::string>> writers;
  for (const std::string account : {"A", "B", "C", "D"}) {
    writers.push_back(in_background([&, account] {
      ads.open()->migrate("own_" + account, creation);
      ads.open()->migrate("ads", creation);
      ads.load({{account}}, {{account, "2026-03-01", "1"}});
    }));
  }
  for (auto& writer : writers) EXPECT_EQ(writer.get(), "no failure");
  EXPECT_EQ(ads.rows().size(), 4U);
  EXPECT_EQ(ads.rows("SELECT count(*) FROM _millrace_commits"), Rows{"4"});

  ads.table.query.fields.push_back({"name"});
  EXPECT_THAT(failure_of([&] { ads.open()->migrate("ads", plan::plan_migration(ads.table, {})); }),
              is_failure("conflict", "sync again"));
}

TEST_F(Postgres, AMigrationPlannedBeforeAnothersCannotForgetItsField) {
  Ads other = ads.seed();
  ads.table.query.fields.push_back({"ours"});
  other.table.query.fields.push_back({"theirs"});
  const Migration outdated = plan::plan_migration(ads.table, ads.describe());
  other.migrate();
  EXPECT_THAT(failure_of([&] { ads.open()->migrate("ads", outdated); }), is_failure("conflict", "sync again"));
  EXPECT_FALSE(plan::plan_migration(other.table, ads.migrate().describe()).needed);
}

TEST_F(Postgres, AFenceWaitsForTheCommitUnderWayAndStopsTheOneBehindIt) {
  pg.administer("ALTER ROLE loader SET default_transaction_isolation = 'repeatable read'");
  std::future<std::string> fence;
  std::future<std::string> late;
  const Commit first = interrupted(ads.seed().commit_of({{"A"}}, kNewRows), [&] {
    fence = in_background([&] { ads.open()->raise_fence("ads", {"writer", 6}); });
    pg.wait_for_event("advisory");
    late = in_background([&] { ads.load({{"B"}}, {}); });
    pg.wait_for_event("advisory", 2);
  });
  ads.open()->commit(first);
  EXPECT_EQ(fence.get(), "no failure");
  EXPECT_THAT(late.get(), is_failure("conflict", "taken over"));
  EXPECT_EQ(ads.rows(), kReplaced);
}

TEST_F(Postgres, ADeadlockOrASerialisationFailureIsTriedAgainWithAllItsRows) {
  ads.seed();
  pg.tamper("CREATE SEQUENCE attempts");
  pg.on_insert(
      "CASE nextval('marketing.attempts') WHEN 1 THEN RAISE deadlock_detected; WHEN 2 THEN RAISE "
      "serialization_failure; ELSE END CASE");
  EXPECT_EQ(ads.load({{"A"}}, kNewRows).deleted.at("A").rows, 2);
  EXPECT_EQ(ads.rows(), kReplaced);
  EXPECT_EQ(ads.rows("SELECT last_value FROM attempts"), Rows{"3"});

  pg.on_insert("RAISE deadlock_detected");
  EXPECT_THAT(failure_of([&] { ads.load({{"A"}}, kNewRows); }), is_failure("conflict", "sync again"));
}

TEST_F(Postgres, RowsThatATriggerSwallowsFailTheCommit) {
  ads.seed();
  pg.on_insert("RETURN NULL");
  EXPECT_THAT(failure_of([&] { ads.load({{"A"}}, kNewRows); }), is_failure("storage", "took 0 of the 1 row"));
  EXPECT_EQ(ads.rows(), kSeeded);
}

TEST_F(Postgres, ACommitWhoseReplyIsLostIsNotMadeTwice) {
  const Commit commit = ads.seed().commit_of({{"B", DaySet()}}, {{"B", "2026-03-09", "9"}});
  // The server commits, and then waits for a standby that does not exist before it replies.
  pg.server.folder.write(
      "data/postgresql.auto.conf",
      "wal_level=replica\nmax_wal_senders=1\nsynchronous_standby_names=none\nsynchronous_commit=local\n");
  pg.server.crash();
  pg.server.start();
  pg.administer("ALTER ROLE loader SET synchronous_commit = on");
  auto first = in_background([&] { ads.open()->commit(Commit(commit)); });
  pg.wait_for_event("SyncRep");
  pg.administer("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
  EXPECT_THAT(first.get(), is_failure("transient", "the connection was lost"));

  Commit again = commit;
  again.rows = [] -> std::shared_ptr<arrow::RecordBatch> {
    throw Error(ErrorKind::storage, "the rows were read again");
  };
  ads.open()->commit(again);
  EXPECT_EQ(ads.rows("SELECT count(*) FROM ads WHERE spend = 9"), Rows{"1"});
}

TEST_F(Postgres, AStopEndsALoadOrAQueryOnTheServerToo) {
  ads.seed();
  pg.on_insert("PERFORM pg_sleep(3600)");
  for (const Access access : {Access::write, Access::read}) {
    std::stop_source stop;
    auto work = in_background([&] {
      const auto warehouse = ads.destination.open(access, stop.get_token());
      if (access == Access::write) warehouse->commit(ads.commit_of({{"A"}}, kNewRows));
      sorted_rows(*warehouse, "SELECT pg_sleep(3600)");
    });
    pg.wait_for_event("PgSleep");
    stop.request_stop();
    EXPECT_THAT(work.get(), is_failure("cancelled", ""));
    pg.wait_for_event("PgSleep", 0);
  }
  EXPECT_EQ(ads.rows(), kSeeded);
}

}  // namespace
}  // namespace millrace::testing
