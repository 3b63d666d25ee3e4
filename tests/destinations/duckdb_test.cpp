#include <gmock/gmock.h>

#include "base/format.h"
#include "destination_suite.h"
#include "destinations/duckdb/duckdb_destination.h"
#include "http/curl_transport.h"
#include "support/fake_clock.h"
#include "support/rows.h"
#include "support/temp_dir.h"

namespace millrace::testing {
namespace {

class DuckDbFixture final : public DestinationFixture {
 public:
  DuckDbFixture(const std::string& path, const std::string& schema)
      : destination_(
            duckdb::make_destination({{"path", {path}}, {"schema", {schema}}},
                                     {"local", folder.path(), clock_, transport_, {}, [](const std::string&) {}})) {}

  Destination& destination() override { return *destination_; }
  void tamper(const std::string& sql) override { sorted_rows(*destination_->open(Access::write, {}), sql); }
  std::string description_of(const std::string& table, const std::string& column) override {
    return sorted_rows(*destination_->open(Access::read, {}),
                       formatted("SELECT comment FROM duckdb_columns() WHERE table_name = '{}' AND column_name = '{}'",
                                 table, column))
        .at(0);
  }

  TempDir folder;

 private:
  SystemClock clock_;
  http::CurlTransport transport_;
  std::unique_ptr<Destination> destination_;
};

MakeDestinationFixture in(const std::string& path, const std::string& schema) {
  return [=] { return std::make_unique<DuckDbFixture>(path, schema); };
}

// The second has a schema named like its file, which DuckDB finds ambiguous.
INSTANTIATE_TEST_SUITE_P(DuckDb, DestinationSuite,
                         ::testing::Values(in("warehouse.duckdb", "main"),
                                           in("a folder's/marketing.duckdb", "marketing")));

TEST(DuckDb, ReadingAndTestingCreateNothing) {
  DuckDbFixture fixture("new/warehouse.duckdb", "main");
  fixture.destination().test({});
  EXPECT_EQ(sorted_rows(*fixture.destination().open(Access::read, {}), "SELECT 1"), Rows{"1"});
  EXPECT_TRUE(std::filesystem::is_empty(fixture.folder.path()));
}

TEST(DuckDb, AFileOfAnotherKindIsRefusedAndLeftAlone) {
  DuckDbFixture fixture("notes.duckdb", "main");
  fixture.folder.write("notes.duckdb", "my notes");
  EXPECT_THAT([&] { fixture.destination().test({}); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("notes.duckdb")));
  EXPECT_THROW(fixture.destination().open(Access::write, {}), Error);
  EXPECT_EQ(fixture.folder.read("notes.duckdb"), "my notes");
}

TEST(DuckDb, AQueryCannotWriteOverTheWarehouse) {
  DuckDbFixture fixture("warehouse.duckdb", "main");
  fixture.tamper("CREATE TABLE t AS SELECT 7");
  const auto read = [&](const std::string& sql) {
    return sorted_rows(*fixture.destination().open(Access::read, {}), sql);
  };
  for (const char* file : {"warehouse.duckdb", "warehouse.duckdb.wal"}) {
    EXPECT_THROW(
        read(formatted("COPY t TO '{}' (FORMAT csv, USE_TMP_FILE false)", (fixture.folder.path() / file).string())),
        Error);
  }
  EXPECT_EQ(read("FROM t"), Rows{"7"});
}

TEST(DuckDb, NestedAndInfiniteValuesReadAsTheyWereWritten) {
  DuckDbFixture fixture("warehouse.duckdb", "main");
  EXPECT_EQ(sorted_rows(*fixture.destination().open(Access::read, {}), "SELECT [{'x': 1.50}, NULL], 'infinity'::DATE"),
            Rows{"[{x: 1.5}, NULL] infinity"});
}

TEST(DuckDb, AQueryCannotReachOtherFiles) {
  DuckDbFixture fixture("warehouse.duckdb", "main");
  fixture.folder.write("secret.csv", "a\n1\n");
  const auto warehouse = fixture.destination().open(Access::read, {});
  EXPECT_THROW(sorted_rows(*warehouse, formatted("FROM '{}/secret.csv'", fixture.folder.path().string())), Error);
}

}  // namespace
}  // namespace millrace::testing
