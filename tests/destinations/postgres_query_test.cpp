#include "harness/duckdb_warehouse.h"
#include "postgres_fixture.h"

namespace millrace::testing {
namespace {

struct Sink final : ResultSink {
  std::vector<ResultColumn::Kind> kinds;
  int rows_left = 2500;

  void begin(const std::vector<ResultColumn>& columns) override {
    for (const ResultColumn& column : columns) kinds.push_back(column.kind);
  }
  void add_row(const ResultRow& /*row*/) override {
    if (--rows_left == 0) throw Error(ErrorKind::too_large, "enough");
  }
};

TEST_F(Postgres, AQuerySpellsValuesAsDuckDbDoes) {
  DuckDbWarehouse duckdb(clock);
  const std::string sql =
      R"(SELECT 7, -9007199254740993, 100::numeric(38,9), -0.010::numeric(38,9), 0::numeric(38,9), 1000::numeric(9,0),
      1e6::float8, 0.1::float8, 1e-7::float8, 'NaN'::float8, '-Infinity'::float8, true, false, NULL::text, '', 'a "b" \',
      DATE '2026-03-01', 'infinity'::date, TIMESTAMP '2026-03-08 07:00:00.5', TIMESTAMPTZ '2026-03-08 07:00:00+02',
      '-infinity'::timestamp, ARRAY[1.50, NULL], ARRAY['a, "b"', '', '{\'], ARRAY[[true], [false]],
      ARRAY[TIMESTAMP '2026-03-08 07:00:00'], ARRAY[]::int[]; -- The end.)";
  EXPECT_EQ(pg.rows(sql), duckdb.rows(sql));
  Sink ours;
  Sink theirs;
  ads.open(Access::read)->query(sql, ours);
  duckdb.destination().open(Access::read, {})->query(sql, theirs);
  EXPECT_EQ(ours.kinds, theirs.kinds);
  EXPECT_EQ(pg.rows("SELECT 'NaN'::numeric"), Rows{"nan"});
}

TEST_F(Postgres, AQueryGivesItsFirstRowsBeforeItHasThemAll) {
  Sink sink;
  const auto warehouse = ads.open(Access::read);
  EXPECT_THAT(failure_of([&] { warehouse->query("SELECT generate_series(1, 1e15::bigint)", sink); }),
              is_failure("too_large", "enough"));
  EXPECT_EQ(sorted_rows(*warehouse, "SELECT generate_series(1, 2000)").size(), 2000U);
}

TEST_F(Postgres, EvenASuperusersQueryCanNeitherWriteNorReadFiles) {
  ads.seed();
  pg.server.folder.write("private", "1");
  pg.administer(
      "CREATE SEQUENCE counter; CREATE SCHEMA tools;"
      "CREATE FUNCTION tools.run(sql text) RETURNS text STABLE LANGUAGE plpgsql AS 'BEGIN EXECUTE sql INTO sql; RETURN "
      "sql; END';"
      "CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM ads'; CREATE VIEW wiping AS SELECT "
      "wipe()::text");
  const auto mighty = pg.make_destination({{"url", {pg.server.url("admin")}}});
  const auto warehouse = mighty->open(Access::read, {});
  const std::string hidden = "'SELECT pg_read' || '_file(''../private'')'";
  for (const std::string& sql :
       std::vector<std::string>{"DELETE FROM ads",
                                "SELECT 1; COMMIT; DELETE FROM ads",
                                "SET transaction_read_only = off",
                                "COMMIT",
                                "WITH gone AS (DELETE FROM ads RETURNING 1) SELECT * FROM gone",
                                "SELECT 1 INTO other",
                                "SELECT * FROM ads FOR UPDATE",
                                "DO 'BEGIN END'",
                                "SELECT wipe()",
                                "TABLE wiping",
                                "SELECT nextval('counter')",
                                "SELECT set_config('role', 'none', false)",
                                "SELECT pg_stat_reset()",
                                formatted("COPY ads TO '{}/written'", pg.server.folder.path().string()),
                                "SELECT pg_read_file('../private')",
                                "SELECT pg_catalog.PG_Read_File/**/('../private')",
                                "SELECT ('../private'::text).\"pg_read_file\"",
                                R"(SELECT U&"pg\005fread_file"('../private'))",
                                "SELECT pg_ls_dir('..')",
                                "SELECT lo_import('../private')",
                                "TABLE pg_hba_file_rules",
                                "TABLE pg_authid",
                                "SELECT table_to_xml(('pg_hba_file' || '_rules')::regclass, true, true, '')",
                                formatted("SELECT query_to_xml({}, true, true, '')", hidden),
                                formatted("SELECT tools.run({})", hidden)}) {
    EXPECT_THROW(sorted_rows(*warehouse, sql), Error) << sql;
  }
  EXPECT_EQ(sorted_rows(*warehouse, "SELECT count(*), 'run system' FROM ads WHERE random() < 2 AND now() IS NOT NULL"),
            Rows{"3 run system"});
  EXPECT_FALSE(std::filesystem::exists(pg.server.folder.path() / "written"));
}

}  // namespace
}  // namespace millrace::testing
