#include <gmock/gmock.h>

#include "base/error.h"
#include "base/format.h"
#include "destination_suite.h"
#include "harness/duckdb_warehouse.h"

namespace millrace::testing {
namespace {

// DuckDB finds a schema that is named like its file ambiguous.
std::unique_ptr<TestWarehouse> make_with_schema(Clock& clock) {
  return std::make_unique<DuckDbWarehouse>(clock, "a folder's/marketing.duckdb", "marketing");
}

INSTANTIATE_TEST_SUITE_P(DuckDb, DestinationSuite, ::testing::Values(WarehouseKind{"own_schema", make_with_schema}),
                         ::testing::PrintToStringParamName());

SystemClock real_time;

TEST(DuckDb, ReadingAndTestingCreateNothing) {
  DuckDbWarehouse fixture(real_time, "new/warehouse.duckdb");
  fixture.destination().test({});
  EXPECT_EQ(fixture.rows("SELECT 1"), Rows{"1"});
  EXPECT_TRUE(std::filesystem::is_empty(fixture.folder.path()));
}

TEST(DuckDb, AFileOfAnotherKindIsRefusedAndLeftAlone) {
  DuckDbWarehouse fixture(real_time, "notes.duckdb");
  fixture.folder.write("notes.duckdb", "my notes");
  EXPECT_THAT([&] { fixture.destination().test({}); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("notes.duckdb")));
  EXPECT_THROW(fixture.destination().open(Access::write, {}), Error);
  EXPECT_EQ(fixture.folder.read("notes.duckdb"), "my notes");
}

TEST(DuckDb, AQueryCannotWriteOverTheWarehouse) {
  DuckDbWarehouse fixture(real_time);
  fixture.tamper("CREATE TABLE t AS SELECT 7");
  for (const char* file : {"warehouse.duckdb", "warehouse.duckdb.wal"}) {
    EXPECT_THROW(fixture.rows(formatted("COPY t TO '{}' (FORMAT csv, USE_TMP_FILE false)",
                                        (fixture.folder.path() / file).string())),
                 Error);
  }
  EXPECT_EQ(fixture.rows("FROM t"), Rows{"7"});
}

TEST(DuckDb, NestedAndInfiniteValuesReadAsTheyWereWritten) {
  DuckDbWarehouse fixture(real_time);
  EXPECT_EQ(fixture.rows("SELECT [{'x': 1.50}, NULL], 'infinity'::DATE"), Rows{"[{x: 1.5}, NULL] infinity"});
}

TEST(DuckDb, AQueryCannotReachOtherFiles) {
  DuckDbWarehouse fixture(real_time);
  fixture.folder.write("secret.csv", "a\n1\n");
  const auto warehouse = fixture.destination().open(Access::read, {});
  EXPECT_THROW(sorted_rows(*warehouse, formatted("FROM '{}/secret.csv'", fixture.folder.path().string())), Error);
}

}  // namespace
}  // namespace millrace::testing
