#include "destination_suite.h"

#include <gmock/gmock.h>

#include <random>
#include <thread>

#include "ads_table.h"
#include "base/format.h"
#include "base/text.h"
#include "plan/migration.h"
#include "support/fake_clock.h"

namespace millrace::testing {
namespace {

using ::testing::ElementsAre;
using Status = StoredTable::Status;

TEST_P(DestinationSuite, StartsEmptyAndPassesItsOwnTest) {
  const Ads ads{warehouse->destination()};
  warehouse->destination().test({});
  EXPECT_EQ(ads.describe().status, Status::absent);
  EXPECT_FALSE(ads.open(Access::read)->find_receipt("ads", "none"));
}

TEST_P(DestinationSuite, MigratingTwiceChangesNothing) {
  Ads ads{warehouse->destination()};
  EXPECT_FALSE(plan::plan_migration(ads.table, ads.seed().describe()).needed);
  EXPECT_EQ(ads.migrate().rows(), kSeeded);
  EXPECT_EQ(ads.describe().status, Status::intact);
}

TEST_P(DestinationSuite, ReplacesExactlyTheScopedAccountsAndDays) {
  Ads ads{warehouse->destination()};
  const Receipt receipt = ads.seed().load({{"A", DaySet(march(2, 9))}}, {{"A", "2026-03-03", "4"}});
  EXPECT_THAT(ads.rows(), ElementsAre("A 2026-03-01 1", "A 2026-03-03 4", "B 2026-03-02 3"));
  EXPECT_EQ(receipt, (Receipt{{{"A", {1, DaySet(march(2, 2))}}}}));
}

TEST_P(DestinationSuite, AnEmptyWindowDeletesAndAnEmptyScopeAppends) {
  Ads ads{warehouse->destination()};
  ads.seed().load({{"A", DaySet(march(1, 2))}}, {});
  ads.load({{"B", DaySet()}}, {{"B", "2026-03-02", "3"}});
  EXPECT_THAT(ads.rows(), ElementsAre("B 2026-03-02 3", "B 2026-03-02 3"));
}

TEST_P(DestinationSuite, ReplacesAndDropsWholeAccounts) {
  Ads ads{warehouse->destination()};
  ads.seed().load({{"A"}, {.account = "B", .dropped = true}}, {{"A", "2026-03-09", "9"}});
  EXPECT_THAT(ads.rows(), ElementsAre("A 2026-03-09 9"));
  EXPECT_THAT(ads.describe().holdings, ElementsAre(::testing::Key("A")));
}

TEST_P(DestinationSuite, ReplacesMillionsOfRowsInOneCommit) {
  Ads ads{warehouse->destination()};
  ads.migrate();
  const int millions = warehouse->millions_of_rows();
  warehouse->tamper(formatted(
      "INSERT INTO ads (_detrics_account_id, date) SELECT 'A', DATE '2026-03-01' FROM {} AS a CROSS JOIN {} AS b",
      warehouse->series(millions * 1000), warehouse->series(1000)));
  EXPECT_EQ(ads.load({{"A"}}, std::vector<Cells>(150'000, {"A", "2026-03-05", "5"})).deleted.at("A").rows,
            millions * 1'000'000);
  EXPECT_THAT(ads.rows("SELECT count(*) FROM ads"), ElementsAre("150000"));
}

TEST_P(DestinationSuite, ARepeatedCommitDoesNothing) {
  Ads ads{warehouse->destination()};
  const Commit commit = ads.seed().commit_of({{"A"}, {"B", DaySet()}}, {{"B", "2026-03-05", "5"}});
  const Receipt receipt = ads.open()->commit(Commit(commit));
  EXPECT_EQ(ads.open()->commit(commit), receipt);
  EXPECT_EQ(ads.open(Access::read)->find_receipt("ads", commit.id), receipt);
  EXPECT_THAT(ads.rows(), ElementsAre("B 2026-03-02 3", "B 2026-03-05 5"));
}

TEST_P(DestinationSuite, ACommitThatFailsPartWayChangesNothing) {
  Ads ads{warehouse->destination()};
  Commit breaks = ads.seed().commit_of({{"A"}}, std::vector<Cells>(100'000, {"A", "2026-03-05", "5"}));
  Commit falls_short = breaks;
  breaks.rows = [rows = breaks.rows] {
    if (auto batch = rows()) return batch;
    throw Error(ErrorKind::storage, "the spool broke");
  };
  ++falls_short.row_count;
  for (const Commit& commit : {breaks, falls_short}) {
    EXPECT_THROW(ads.open()->commit(commit), Error);
    EXPECT_EQ(ads.rows(), kSeeded);
    EXPECT_FALSE(ads.open()->find_receipt("ads", commit.id));
    EXPECT_EQ(ads.describe().status, Status::intact);
  }
}

TEST_P(DestinationSuite, ASupersededWriterCannotCommit) {
  Ads ads{warehouse->destination()};
  ads.seed().open()->raise_fence("ads", {"another writer", 9});
  ads.load({{"C"}}, {});
  ads.open()->raise_fence("ads", {"writer", 6});
  EXPECT_THROW(ads.load({{"A"}}, {}), Error);
  EXPECT_EQ(ads.rows(), kSeeded);
}

TEST_P(DestinationSuite, TwoWritersOfOneTableKeepEachOthersRows) {
  Ads ads{warehouse->destination()};
  ads.migrate();
  const auto write = [&](const std::string& account, std::size_t count) {
    for (int round = 0; round < 3; ++round)
      ads.load({{account}}, std::vector<Cells>(count, {account, "2026-03-01", "1"}));
  };
  {
    const std::jthread first(write, "A", 20);
    const std::jthread second(write, "B", 30);
  }
  EXPECT_THAT(ads.rows("SELECT _detrics_account_id, count(*) FROM ads GROUP BY 1"), ElementsAre("A 20", "B 30"));
}

TEST_P(DestinationSuite, EveryTypeComesBackExactlyAndTextStaysText) {
  Ads ads{warehouse->destination()};
  ads.table.query.fields.append_range(std::vector<Field>{{"select"},
                                                         {"n", FieldType::int64},
                                                         {"f", FieldType::float64},
                                                         {"at", FieldType::timestamp},
                                                         {"b", FieldType::boolean}});
  const std::string account = "o'x\"); DROP TABLE ads; --\\";
  const Cells row{account,
                  "2026-03-01",
                  "-99999999999999999999.000000001",
                  "名前 '00731'",
                  "9007199254740993",
                  "1.123456789012",
                  "2026-03-08T07:00:00.000001Z",
                  "true"};
  const Cells nulls{account, {}, {}, {}, {}, {}, {}, {}};
  ads.migrate().load({{account}}, {row});
  EXPECT_EQ(ads.load({{account}}, {row, nulls}).deleted.at(account).rows, 1);
  EXPECT_THAT(ads.rows(formatted("SELECT spend, {}, n, f, {}, b FROM ads", warehouse->quoted("select"),
                                 warehouse->quoted("at"))),
              ElementsAre("-99999999999999999999.000000001 名前 '00731' 9007199254740993 1.123456789012 "
                          "2026-03-08T07:00:00.000001Z true",
                          "NULL NULL NULL NULL NULL NULL"));
}

TEST_P(DestinationSuite, ColumnsAreAddedKeptWidenedAndRenamed) {
  Ads ads{warehouse->destination()};
  ads.seed().table.query.fields.back() = {"clicks", FieldType::int64};
  ads.migrate().load({{"B"}}, {{"B", "2026-03-02", "7"}});
  ads.table.query.fields.back().type = FieldType::numeric;
  ads.migrate().load({{"C"}}, {{"C", "2026-03-02", "2.5"}});
  ads.table.query.fields.back().type = FieldType::int64;
  ads.migrate().load({{"D"}}, {{"D", "2026-03-02", "8"}});
  const Rows expected{"1 NULL", "2 NULL", "NULL 2.5", "NULL 7", "NULL 8"};
  EXPECT_EQ(ads.rows("SELECT spend, clicks FROM ads"), expected);

  ads.table.query.fields.push_back({"spend", FieldType::numeric});
  ads.table.column_names = {{"spend", "clicks"}, {"clicks", "spend"}};
  EXPECT_EQ(ads.migrate().rows("SELECT clicks, spend FROM ads"), expected);
  ads.table.column_names = {};
  EXPECT_EQ(ads.migrate().rows("SELECT spend, clicks FROM ads"), expected);
}

TEST_P(DestinationSuite, TheLatestViewShowsEachAccountsNewestSnapshotEvenIfEmpty) {
  Ads ads{warehouse->destination()};
  ads.table.mode = Mode::full_append;
  ads.seed().load({{"A", DaySet()}}, {{"A", "2026-03-01", "10"}});
  EXPECT_THAT(ads.rows("SELECT spend FROM ads_latest"), ElementsAre("10", "3"));
  ads.table.query.fields.push_back({"name"});
  ads.migrate().load({{"B", DaySet()}}, {});
  EXPECT_THAT(ads.rows("SELECT spend, name FROM ads_latest"), ElementsAre("10 NULL"));
  EXPECT_EQ(ads.rows().size(), 4U);
}

TEST_P(DestinationSuite, TheLatestViewGoesByTheOrderOfCommitsWhateverTheClockSaid) {
  Ads ads{warehouse->destination()};
  ads.table.mode = Mode::full_append;
  const auto snapshot = [&](const std::vector<Cells>& rows) { return ads.commit_of({{"A", DaySet()}}, rows); };
  const Commit earliest = snapshot({});
  const Commit early = snapshot({{"A", "2026-03-01", "10"}});
  const auto latest_after = [&](const Commit& commit) {
    ads.open()->commit(commit);
    return ads.rows("SELECT spend FROM ads_latest");
  };
  ads.seed();
  EXPECT_THAT(latest_after(early), ElementsAre("10", "3"));
  EXPECT_THAT(latest_after(earliest), ElementsAre("3"));
  EXPECT_THAT(latest_after(snapshot({{"A", "2026-03-01", "20"}})), ElementsAre("20", "3"));
}

TEST_P(DestinationSuite, TwoWritersWhoPlanOneSwapOfNamesMakeItOnce) {
  Ads ads{warehouse->destination()};
  ads.table.query.fields.push_back({"clicks", FieldType::numeric});
  ads.migrate().load({{"A"}}, {{"A", "2026-03-01", "1", "2"}});
  ads.table.column_names = {{"spend", "clicks"}, {"clicks", "spend"}};
  const Migration swap = plan::plan_migration(ads.table, ads.describe());
  ads.migrate().open()->migrate("ads", swap);
  EXPECT_THAT(ads.rows("SELECT clicks, spend FROM ads"), ElementsAre("1 2"));
}

TEST_P(DestinationSuite, ASecondWriterWhoFoundTheTableAlteredKeepsTheReceiptOfTheFirst) {
  Ads ads{warehouse->destination()};
  ads.seed();
  warehouse->tamper("DELETE FROM ads WHERE spend = 1");
  const Migration late = plan::plan_migration(ads.table, ads.describe());
  const Commit commit = ads.commit_of({{"C", DaySet()}}, {{"C", "2026-03-01", "4"}});
  ads.migrate().open()->commit(commit);
  ads.open()->migrate("ads", late);
  ads.open()->commit(commit);
  EXPECT_THAT(ads.rows("SELECT count(*) FROM ads"), ElementsAre("3"));
}

TEST_P(DestinationSuite, ValuesForAColumnThatHasGoneAreNotDroppedSilently) {
  Ads ads{warehouse->destination()};
  ads.seed();
  warehouse->tamper("ALTER TABLE ads DROP COLUMN spend");
  EXPECT_THROW(ads.load({{"A"}}, {{"A", "2026-03-01", "4"}}), Error);
  EXPECT_EQ(ads.describe().status, Status::altered);
}

TEST_P(DestinationSuite, TellsItsOwnTablesFromOthers) {
  Ads ads{warehouse->destination()};
  for (const std::string kind : {"TABLE", "VIEW"}) {
    warehouse->tamper(formatted("CREATE {} ads AS SELECT 1 AS mine", kind));
    EXPECT_EQ(ads.describe().status, Status::foreign);
    warehouse->tamper(formatted("DROP {} ads", kind));
  }
  warehouse->tamper("CREATE VIEW ads_latest AS SELECT 1 AS mine");
  ads.table.mode = Mode::full_append;
  EXPECT_THROW(ads.migrate(), Error);
  EXPECT_THAT(ads.rows("SELECT mine FROM ads_latest"), ElementsAre("1"));
}

TEST_P(DestinationSuite, NoticesWhatWasDoneBehindItsBack) {
  Ads ads{warehouse->destination()};
  ads.seed();
  warehouse->tamper("CREATE TABLE backup AS SELECT * FROM ads");
  for (const std::string change : {"DELETE FROM ads WHERE spend = 1", "ALTER TABLE ads DROP COLUMN spend",
                                   "DROP TABLE ads", "DROP TABLE ads;CREATE TABLE ads AS SELECT * FROM backup"}) {
    const Commit commit = ads.commit_of({{"A"}, {"B"}}, std::vector<Cells>(3, {"A", "2026-03-01", "1"}));
    ads.open()->commit(commit);
    ASSERT_EQ(ads.describe().status, Status::intact);
    for (const auto& statement : split(change, ';')) warehouse->tamper(statement);
    EXPECT_THAT(ads.describe().status, ::testing::AnyOf(Status::altered, Status::absent)) << change;
    EXPECT_FALSE(ads.migrate().open()->find_receipt("ads", commit.id)) << change;
  }
}

TEST_P(DestinationSuite, TheUsersOwnColumnsAndDescriptionsSurviveAReplace) {
  Ads ads{warehouse->destination()};
  ads.seed();
  warehouse->tamper("ALTER TABLE ads ADD COLUMN remark INTEGER");
  warehouse->set_description("ads", "spend", "Ours.");
  EXPECT_EQ(ads.describe().status, Status::intact);
  ads.table.query.fields.push_back({"remark"});
  EXPECT_NE(plan::plan_migration(ads.table, ads.describe()).column_of("remark"), "remark");
  ads.table.query.fields.pop_back();
  ads.migrate().load({{"A"}, {"B"}}, {{"A", "2026-03-09", "9"}});
  EXPECT_THAT(ads.rows("SELECT spend, remark FROM ads"), ElementsAre("9 NULL"));
  EXPECT_EQ(warehouse->description_of("ads", "spend"), "Ours.");
}

TEST_P(DestinationSuite, ReadingCannotWrite) {
  Ads ads{warehouse->destination()};
  EXPECT_THROW(ads.seed().rows("DELETE FROM ads WHERE TRUE"), Error);
  EXPECT_EQ(ads.rows(), kSeeded);
}

TEST_P(DestinationSuite, RandomCommitsAgreeWithAList) {
  Ads ads{warehouse->destination()};
  ads.migrate();
  std::mt19937 random(7);
  const auto roll = [&](int most) { return static_cast<int>(random() % static_cast<unsigned>(most)) + 1; };
  std::vector<Cells> model;
  for (int step = 0; step < 15; ++step) {
    std::vector<AccountScope> scope;
    std::vector<Cells> added;
    for (const std::string account : {"A", "B", "C"}) {
      DaySet days(march(roll(9), roll(20)));
      days.add(march(roll(30), roll(30)));
      const bool whole = roll(6) == 1;
      scope.push_back({account, whole ? std::nullopt : std::optional(days)});
      std::erase_if(model, [&](const Cells& row) {
        return row[0] == account && (whole || days.contains({day(*row[1]), day(*row[1])}));
      });
      for (int row = roll(9); row > 1; --row)
        added.push_back({account, to_text(march(roll(30), 0).first), std::to_string(step)});
    }
    ads.load(scope, added);
    model.append_range(added);
    Rows expected;
    for (const Cells& row : model) expected.push_back(formatted("{} {} {}", *row[0], *row[1], *row[2]));
    std::ranges::sort(expected);
    ASSERT_EQ(ads.rows(), expected) << "step " << step;
  }
}

INSTANTIATE_TEST_SUITE_P(On, DestinationSuite, ::testing::ValuesIn(all_warehouses()),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace millrace::testing
