#include <random>

#include "base/decimal.h"
#include "destinations/postgres/names.h"
#include "postgres_fixture.h"

namespace millrace::testing {
namespace {

using namespace std::string_literals;

TEST(PostgresNames, ALongOneIsCutTheSameWayForEver) {
  const std::string fits(63, 'a');
  EXPECT_EQ(postgres::stored_name(fits), fits);
  EXPECT_EQ(postgres::stored_name(fits + "_latest"), "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa_7515524c76_aaaaaaaa_latest");
}

TEST_F(Postgres, APartOfTheLedgerThatWasDroppedIsMadeAgain) {
  ads.seed();
  for (const std::string part : {"fences", "commits", "holdings", "changes"}) {
    pg.drop_table("_millrace_" + part);
    EXPECT_EQ(ads.describe().status, Status::altered) << part;
    EXPECT_FALSE(ads.open()->find_receipt("ads", "none"));
    EXPECT_EQ(ads.seed().describe().status, Status::intact) << part;
  }
  EXPECT_EQ(ads.rows(), kSeeded);
}

TEST_F(Postgres, LoadsWhereEveryTableIsPublished) {
  pg.administer("CREATE PUBLICATION everything FOR ALL TABLES");
  pg.destination().test({});
  ads.seed().load({{"A"}}, {});
  EXPECT_THAT(ads.rows(), ElementsAre("B 2026-03-02 3"));
}

TEST_F(Postgres, NamesThatDifferOnlyPastTheLimitStayApart) {
  const std::string head(70, 'x');
  const std::string tail(20, 'y');
  const auto long_name = [&](const std::string& middle) { return head + middle + tail; };
  for (const std::string middle : {"1", "2"}) {
    ads.table = {
        .name = long_name(middle),
        .mode = Mode::full_append,
        .query = {.fields = {{"date", FieldType::date}, {long_name("a")}, {long_name("b"), FieldType::int64}}}};
    ads.migrate().load({{"A"}}, {{"A", "2026-03-01", "a" + middle, middle}});
    ads.table.column_names = {{long_name("a"), long_name("c")}};
    ads.table.query.fields.back().type = FieldType::numeric;
    EXPECT_EQ(ads.migrate().describe().status, Status::intact);
    EXPECT_TRUE(std::ranges::contains(ads.describe().columns, long_name("c"), &Column::name));
  }
  for (const std::string middle : {"1", "2"}) {
    EXPECT_THAT(ads.rows(formatted("SELECT {}, {} FROM {}", postgres::stored_name(long_name("c")),
                                   postgres::stored_name(long_name("b")),
                                   postgres::stored_name(long_name(middle) + "_latest"))),
                ElementsAre(formatted("a{0} {0}", middle)));
  }
  EXPECT_EQ(ads.rows("SELECT count(DISTINCT tablename) FROM pg_indexes WHERE indexdef LIKE '%xxx%(date)'"), Rows{"2"});
}

TEST_F(Postgres, ATableMayBeNamedLikeACatalogue) {
  ads.table.name = "pg_class";
  EXPECT_EQ(ads.seed().rows("SELECT count(*) FROM marketing.pg_class"), Rows{"3"});
}

TEST_F(Postgres, AmountsOfEverySizeComeBackExactly) {
  std::mt19937 random(3);
  std::vector<Cells> rows;
  Rows expected;
  for (int row = 0; row < 2000; ++row) {
    Decimal amount;
    for (int digit = row % 39; digit > 0; --digit)
      amount.billionths = (amount.billionths * 10) + (random() % 2 == 0 ? 0 : random() % 10);
    if (row % 2 == 0) amount.billionths = -amount.billionths;
    rows.push_back({"A", "1999-12-31", to_text(amount)});
    expected.push_back("A 1999-12-31 " + to_text(amount));
  }
  ads.migrate().load({{"A"}}, rows);
  std::ranges::sort(expected);
  EXPECT_EQ(ads.rows(), expected);
}

TEST_F(Postgres, NulInTextIsReplacedAndReported) {
  ads.table.query.fields.back() = {"name", FieldType::string, {}, "A\0name."s};
  const std::string account = "A\0'"s;
  ads.migrate().load({{account}}, {{account, "2026-03-01", "old"}});
  const auto warehouse = ads.open();
  EXPECT_TRUE(warehouse->caveats().empty());
  warehouse->commit(ads.commit_of({{account}}, {{account, "2026-03-01", "\0a\0"s}, {account, "2026-03-01", ""}}));
  EXPECT_THAT(ads.rows("SELECT name FROM ads"), ElementsAre("", "\uFFFDa\uFFFD"));
  EXPECT_THAT(warehouse->caveats().at(0).message, HasSubstr("NUL"));
}

TEST_F(Postgres, TooManyColumnsAreRefusedWithTheWayOut) {
  ads.seed();
  for (int field = 0; field < 1600; ++field) ads.table.query.fields.push_back({formatted("f{}", field)});
  ads.table.name = "wide";
  EXPECT_THAT(failure_of([&] { ads.migrate(); }), AllOf(is_failure("definition", "1600"), HasSubstr("several tables")));
  EXPECT_EQ(ads.describe().status, Status::absent);
}

TEST_F(Postgres, TheRolesOwnSettingsChangeNothing) {
  pg.administer(
      "CREATE SCHEMA trap; CREATE TABLE trap.ads (n int); GRANT ALL ON SCHEMA trap TO loader;"
      "CREATE FUNCTION trap.format_type(oid, int) RETURNS text RETURN 'point'");
  for (const char* setting :
       {"search_path = trap, pg_catalog", "DateStyle = 'SQL, DMY'", "TimeZone = 'Pacific/Auckland'",
        "standard_conforming_strings = off", "extra_float_digits = -10", "client_encoding = LATIN1",
        "default_transaction_isolation = serializable"}) {
    pg.administer("ALTER ROLE loader SET "s + setting);
  }
  const std::string account = "名\\'; --\\";
  ads.table.query.fields = {{"date", FieldType::date}, {"at", FieldType::date}, {"rate", FieldType::float64}};
  ads.migrate().load({{account}}, {{account, "2026-03-01", "2026-03-04", "0.5"},
                                   {account, "2026-03-02", "2026-03-04", "1.123456789012"}});
  ads.table.query.fields[1].type = FieldType::timestamp;
  EXPECT_EQ(ads.migrate().load({{account, DaySet(march(1, 1))}}, {}), (Receipt{{{account, {1, DaySet(march(1, 1))}}}}));
  EXPECT_THAT(ads.rows("SELECT _detrics_account_id, date, at, rate FROM ads"),
              ElementsAre(account + " 2026-03-02 2026-03-04T00:00:00Z 1.123456789012"));
  EXPECT_EQ(ads.describe().status, Status::intact);
}

TEST_F(Postgres, ARoutineSyncReadsOnlyItsWindow) {
  ads.migrate();
  pg.tamper(
      "INSERT INTO ads (_detrics_account_id, date) SELECT 'A', DATE '2026-03-31' - n / 100 FROM generate_series(0, "
      "99999) AS n");
  ads.migrate();
  const auto rows_read = [&] {
    pg.wait_until("NOT EXISTS (SELECT FROM pg_stat_activity WHERE usename = 'loader')");
    return std::stol(
        pg.administer("SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'ads'").at(0));
  };
  for (const char* statistics : {"SELECT", "ANALYZE ads"}) {
    pg.administer(statistics);
    const long before = rows_read();
    EXPECT_EQ(ads.describe().status, Status::intact);
    EXPECT_EQ(ads.load({{"A", DaySet(march(29, 31))}}, std::vector<Cells>(300, {"A", "2026-03-30", "1"}))
                  .deleted.at("A")
                  .rows,
              300);
    EXPECT_THAT(rows_read() - before, AllOf(::testing::Ge(300), ::testing::Le(1000)));
  }
}

TEST_F(Postgres, NoticesEveryWayOfLosingRowsButNotUpkeep) {
  ads.seed();
  pg.administer(
      "CREATE ROLE cleaner; GRANT USAGE ON SCHEMA marketing TO cleaner; GRANT SELECT, DELETE ON ads TO cleaner");
  for (const char* upkeep : {"VACUUM FULL", "CLUSTER ads USING ads_date_idx", "DELETE FROM ads WHERE false",
                             "BEGIN; TRUNCATE ads; ROLLBACK"}) {
    pg.administer(upkeep);
    EXPECT_EQ(ads.describe().status, Status::intact) << upkeep;
  }
  for (const char* change :
       {"SET ROLE cleaner; DELETE FROM ads WHERE spend = 1", "TRUNCATE ads", "INSERT INTO ads SELECT * FROM ads",
        "SET session_replication_role = replica; DELETE FROM ads",
        "ALTER TABLE ads DISABLE TRIGGER ALL; DELETE FROM ads; ALTER TABLE ads ENABLE TRIGGER ALL",
        "DROP TRIGGER _millrace_delete ON ads", "DELETE FROM ads"}) {
    ASSERT_EQ(ads.seed().describe().status, Status::intact);
    pg.administer(change);
    // A commit that was planned before the change must not hide it.
    ads.load({{"C"}}, {{"C", "2026-03-01", "1"}});
    EXPECT_EQ(ads.describe().status, Status::altered) << change;
  }
}

TEST_F(Postgres, TheUsersDefaultsAndComputedColumnsAreFilled) {
  ads.seed();
  pg.tamper(
      "ALTER TABLE ads ADD twice numeric GENERATED ALWAYS AS (spend * 2) STORED, ADD seen bool NOT NULL DEFAULT false");
  ads.load({{"A"}, {"B"}}, {{"A", "2026-03-01", "4"}});
  EXPECT_THAT(ads.rows("SELECT twice, seen FROM ads"), ElementsAre("8 false"));
}

TEST_F(Postgres, APolicyThatHidesRowsFromTheDeleteFailsTheLoad) {
  ads.seed();
  pg.tamper(
      "ALTER TABLE ads ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY; CREATE POLICY p ON ads FOR INSERT WITH "
      "CHECK (true)");
  EXPECT_THAT(failure_of([&] { ads.load({{"A"}}, {}); }), is_failure("permission", "BYPASSRLS"));
}

class PostgresViews : public Postgres {
 protected:
  PostgresViews() {
    ads.table.mode = Mode::full_append;
    ads.table.query.fields.push_back({"clicks", FieldType::int64});
    ads.migrate().load({{"A"}}, {{"A", "2026-03-01", "1.5", "7"}});
    pg.administer("CREATE ROLE analyst; GRANT ALL ON SCHEMA marketing TO analyst");
  }
};

TEST_F(PostgresViews, SurviveEveryKindOfMigrationWithTheirGrants) {
  pg.tamper(
      "CREATE VIEW costs WITH (security_barrier) AS SELECT spend, clicks FROM ads_latest;"
      "CREATE VIEW totals AS SELECT sum(costs.spend) AS spend, sum(ads.clicks) AS clicks FROM costs, ads;"
      "ALTER VIEW ads_latest SET (security_barrier); GRANT SELECT ON ads, ads_latest TO analyst;"
      "GRANT SELECT ON totals TO analyst WITH GRANT OPTION; GRANT SELECT (spend) ON costs TO PUBLIC;"
      "COMMENT ON VIEW costs IS 'It''s ours.'; COMMENT ON COLUMN costs.clicks IS 'Ours too.';"
      "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC");
  const std::string traits =
      "SELECT relname, relowner, reloptions, coalesce(relacl, acldefault('r', relowner)), obj_description(c.oid, "
      "'pg_class'), "
      "attacl, col_description(c.oid, attnum) FROM pg_class AS c JOIN pg_attribute ON attrelid = c.oid AND "
      "attname IN ('spend', 'clicks')";
  const Rows before = pg.administer(traits);

  ads.table.query.fields.push_back({"name"});
  ads.table.column_names = {{"spend", "clicks"}, {"clicks", "spend"}};
  EXPECT_THAT(ads.migrate().rows("SELECT clicks, spend, name FROM ads_latest"), ElementsAre("1.5 7 NULL"));
  ads.table.column_names = {};
  ads.table.query.fields[2].type = FieldType::numeric;
  ads.migrate().load({{"A"}}, {{"A", "2026-03-01", "2", "2.5", "x"}});
  EXPECT_THAT(pg.administer("SET ROLE analyst; SELECT spend, clicks FROM totals"), ElementsAre("2 2.5"));
  EXPECT_EQ(pg.administer(traits), before);
}

TEST_F(PostgresViews, OneThatCannotBeMadeAgainStopsAWideningByName) {
  ads.table.query.fields.back().type = FieldType::string;
  for (const auto& [creation, kind] :
       {std::pair{"CREATE MATERIALIZED VIEW mine AS SELECT clicks FROM ads", "MATERIALIZED VIEW"},
        {"GRANT SELECT ON ads TO analyst; SET ROLE analyst; CREATE VIEW mine AS TABLE ads", "VIEW"},
        {"CREATE VIEW mine AS SELECT sum(clicks) FROM ads_latest; ALTER VIEW mine OWNER TO loader", "VIEW"}}) {
    pg.administer(creation);
    EXPECT_THAT(failure_of([&] { ads.migrate(); }), is_failure("conflict", "`marketing.mine`"));
    EXPECT_THAT(pg.administer("SELECT count(*) FROM mine"), ElementsAre("1"));
    pg.administer(formatted("DROP {} mine", kind));
  }
  EXPECT_THAT(ads.migrate().rows("SELECT clicks || '!' FROM ads_latest"), ElementsAre("7!"));
}

}  // namespace
}  // namespace millrace::testing
