#include "api/rationing.h"

#include "base/format.h"
#include "served.h"

namespace millrace::testing {
namespace {

const std::string kEndless = "SELECT sum(hash(range)) FROM range(1000000000000000)";

class Sql : public Served {
 protected:
  Sql() {
    scene.sync();
    start();
  }

  Answer query(const std::string& sql, Json options = Json::object()) {
    options["sql"] = sql;
    return reader.post("query", dump(options));
  }
};

TEST_F(Sql, GivesExactTextAsJsonAndSafeCellsAsCsv) {
  const std::string sql =
      "SELECT 9007199254740993 AS id, -0.10::DECIMAL(38, 9) AS amount, '=1+1;' AS note, NULL AS gap;\n";
  const Answer answer = query(sql);
  EXPECT_EQ(dump(answer.json["rows"]), R"([["9007199254740993","-0.1","=1+1;",null]])");
  EXPECT_EQ(dump(answer.json["columns"][0]), R"({"name":"id","kind":"number"})");
  EXPECT_EQ(query(sql, {{"format", "csv"}}).body, "id,amount,note,gap\n9007199254740993,-0.1,\"'=1+1;\",\n");
  EXPECT_THAT(query(kCount), holds(R"([["10"]])"));
  EXPECT_THAT(query("SELECT nothing FROM ads"), AllOf(refused(422, "invalid"), holds("Binder Error")));
  EXPECT_THAT(query(kCount, {{"destination", "none"}}), has_status(422));
}

TEST_F(Sql, CannotWriteNorReachFiles) {
  scene.folder.write("other.csv", "a\nmarked\n");
  const std::string before = scene.folder.read("warehouse.duckdb");
  for (const std::string_view pattern : {"DELETE FROM ads",
                                         "DROP TABLE ads",
                                         "CREATE TABLE more AS SELECT 1",
                                         "UPDATE ads SET spend = 0",
                                         "INSERT INTO ads FROM ads",
                                         "COPY ads TO '{}/new'",
                                         "COPY ads TO '{}/warehouse.duckdb'",
                                         "EXPORT DATABASE '{}/new'",
                                         "ATTACH '{}/new'",
                                         "FROM '{}/other.csv'",
                                         "FROM read_text('{}/millrace.yaml')",
                                         "FROM read_blob('{}/warehouse.duckdb')",
                                         "FROM glob('{}/*')",
                                         "LOAD '{}/new'",
                                         "SET enable_external_access = true",
                                         "SET disabled_filesystems = ''",
                                         "SELECT 1; DELETE FROM ads",
                                         "PRAGMA enable_profiling; SELECT 1",
                                         "FROM enable_profiling(); SELECT 1",
                                         "FROM enable_profiling(save_location = '{}/new')"}) {
    const std::string folder = scene.folder.path();
    const std::string sql = formatted_with(pattern, std::make_format_args(folder));
    EXPECT_THAT(admin.post("query", dump({{"sql", sql}})), refused(422, "invalid")) << sql;
  }
  EXPECT_THAT(*admin.heard, Not(HasSubstr("marked")));
  EXPECT_FALSE(std::filesystem::exists(scene.folder.path() / "new"));
  EXPECT_TRUE(scene.folder.read("warehouse.duckdb") == before);
}

TEST_F(Sql, JsonSaysWhenItIsCutAndCsvIsWholeOrRefused) {
  EXPECT_EQ(query("FROM ads", {{"limit", 10}}).json["truncated"], false);
  const Answer cut = query("FROM range(1000000000000)");
  EXPECT_EQ(cut.json["truncated"], true);
  EXPECT_EQ(cut.json["rows"].size(), 1000);
  EXPECT_THAT(query("FROM ads", {{"limit", 10}, {"format", "csv"}}), has_status(200));
  EXPECT_THAT(query("FROM ads", {{"limit", 9}, {"format", "csv"}}), AllOf(has_status(422), holds("more than 9 rows")));
  EXPECT_THAT(query("SELECT repeat('x', 17000000)"), holds(R"("rows":[],"truncated":true)"));
}

TEST_F(Sql, AnEndlessQueryIsStoppedAndFreesTheFileForTheWriter) {
  EXPECT_THAT(query(kEndless, {{"timeout_ms", 1}}), refused(504, "out_of_time"));
  EXPECT_THAT(query(kEndless, {{"timeout_ms", 300}}), refused(504, "out_of_time"));
  // Some rows have come by then, and they must not pass for the result.
  EXPECT_THAT(query("FROM range(1000000000000000) WHERE range < 90000 OR hash(range) = 1",
                    {{"timeout_ms", 500}, {"format", "csv"}}),
              refused(504, "out_of_time"));
  EXPECT_EQ(admin.run()["status"], "success");
}

TEST(SqlAfterALoad, ThatSpilledToDiskDoesNotEndTheProcess) {
  Scene scene;
  scene.define(ads_table());
  const auto workspace = scene.open();
  Destination& destination = workspace->destination("default");
  {
    const auto writer = destination.open(Access::write, {});
    sorted_rows(*writer, "SET memory_limit = '20MB'; CREATE TEMP TABLE large AS FROM range(4000000)");
    ASSERT_TRUE(std::filesystem::exists(scene.folder.path() / "warehouse.duckdb.tmp"));
  }
  EXPECT_EQ(sorted_rows(*destination.open(Access::read, {}), "SELECT 1"), Rows{"1"});
}

TEST(QueryTurns, TheWarehouseRestsBetweenQueries) {
  api::QueryTurns turns;
  auto first = turns.wait("a", {});
  const api::Deadline soon(std::chrono::milliseconds(50), {});
  EXPECT_NO_THROW(std::ignore = turns.wait("b", {}));
  EXPECT_THROW(std::ignore = turns.wait("a", soon.token()), Error);

  const auto freed = std::chrono::steady_clock::now();
  first.reset();
  std::ignore = turns.wait("a", {});
  EXPECT_GE(std::chrono::steady_clock::now() - freed, std::chrono::milliseconds(40));
}

}  // namespace
}  // namespace millrace::testing
