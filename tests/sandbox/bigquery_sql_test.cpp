#include "base/format.h"
#include "bigquery_test.h"

namespace millrace::sandbox::bigquery {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using BigQuerySql = BigQueryTest;

constexpr std::int64_t kMinimum = 10 << 20;

std::string merge_where(const std::string& condition) {
  return formatted(
      "MERGE `sandbox-project.d.ads` AS target USING staged AS source ON FALSE "
      "WHEN NOT MATCHED BY SOURCE AND {} THEN DELETE "
      "WHEN NOT MATCHED THEN INSERT (`account`, `day`) VALUES (source.`account`, source.`day`)",
      condition);
}

TEST_F(BigQuerySql, RefusesWhatOnlyOtherDialectsTake) {
  const TextMap refusals{
      {"SELECT 'o''x'", "concatenated string literals"},
      {R"(SELECT 'a\qb')", "Illegal escape"},
      {"SELECT 'a\nb'", "Unclosed string"},
      {"SELECT CAST(1 AS VARCHAR)", "Type not found"},
      {"SELECT CAST(1 AS DOUBLE)", "Type not found"},
      {"SELECT CAST(1 AS FLOAT)", "Type not found"},
      {"SELECT TIMESTAMPTZ '2026-01-01'", "Type not found"},
      {"SELECT 1::INT64", "Illegal input character"},
      {"SELECT 1 == 1", "Unexpected"},
      {"SELECT 1 AS rows", "keyword rows"},
      {"SELECT hash FROM ads", "keyword hash"},
      {"SELECT range, day FROM ads", "keyword range"},
      {"ALTER TABLE ads ADD COLUMN at DATE", "keyword at"},
      {R"(SELECT * FROM "ads")", "Syntax error"},
      {"SELECT * FROM ADS", "Not found: Table sandbox-project:d.ADS"},
      {"FROM ads", "Syntax error"},
      {"SELECT * EXCLUDE (day) FROM ads", "keyword EXCLUDE"},
      {"SELECT 1 UNION SELECT 2", "ALL or keyword DISTINCT"},
      {"SELECT account ILIKE 'a' FROM ads", "Type not found"},
      {"SELECT strftime(day, '%Y') FROM ads", "Function not found"},
      {"SELECT * FROM generate_series(1, 3)", "function not found"},
      {"DELETE FROM ads", "must have a WHERE"},
      {"DELETE FROM ads WHERE", "Syntax error"},
      {"UPDATE ads SET spend = 1", "must have a WHERE"},
      {"UPDATE ads SET spend = account WHERE true", "type STRING"},
      {"INSERT ads (account) VALUES (1)", "type INT64"},
      {"INSERT ads (day) SELECT CAST(day AS STRING) FROM ads", "type STRING"},
      {"INSERT ads (spend) SELECT CAST(1 AS FLOAT64)", "type FLOAT64"},
      {"INSERT ads (account, day) VALUES ('A')", "wrong column count"},
      {"CREATE VIEW v AS SELECT * FROM ads", "must be qualified"},
      {"DROP VIEW ads", "has type TABLE"},
      {"ALTER TABLE ads ALTER COLUMN spend SET DATA TYPE STRING", "assignable"},
      {"ALTER TABLE ads ALTER COLUMN spend SET DATA TYPE INT64", "assignable"},
      {"ALTER TABLE ads DROP COLUMN day", "partitioning or clustering"},
      {"ALTER TABLE ads RENAME COLUMN account TO owner", "partitioning or clustering"},
      {"ALTER TABLE ads RENAME COLUMN spend TO cost, RENAME COLUMN spend TO price", "Column not found"},
  };
  const json before = table();
  for (const auto& [sql, message] : refusals) {
    EXPECT_THAT(query(sql).value("/status/errorResult/message"_json_pointer, ""), HasSubstr(message)) << sql;
  }
  EXPECT_EQ(table(), before);
}

TEST_F(BigQuerySql, ReadsGoogleSql) {
  const TextMap answers{
      {R"(SELECT "day", 'o\'x\\', '\x41\u540d', r'\d', '''a'b''' # remark)", R"(day o'x\ A名 \d a'b)"},
      {"SELECT `select`, t.from, user, table FROM (SELECT 1 AS `select`, 2 AS `from`, 3 AS user, 4 AS table) t",
       "1 2 3 4"},
      {"SELECT * EXCEPT (day) FROM sandbox-project.d.ads WHERE spend = 1", "A 1"},
      {"SELECT count(*), sum(n) FROM UNNEST(GENERATE_ARRAY(1, 4)) AS n WHERE n IN UNNEST([1, 3])", "2 4"},
      {"WITH ads AS (SELECT 7 AS n) SELECT max(n) FROM ads, d.ads AS stored", "7"},
      {"SELECT CAST(sum(spend) AS STRING), string_agg(DISTINCT account, ',' ORDER BY account) FROM ads", "6.5 A,B"},
      {"SELECT DATE_SUB(CURRENT_DATE(), INTERVAL 1 DAY), TIMESTAMP '2026-03-08 08:00:00.000001+01'",
       "2026-03-15 2026-03-08T07:00:00.000001Z"},
      {"SELECT [STRUCT(1 AS a, ['x'] AS b)], NULL, NUMERIC '100', SAFE_CAST('x' AS INT64)", "[{1, [x]}] NULL 100 NULL"},
      {"SELECT 1; SELECT EXTRACT(YEAR FROM day) FROM ads WHERE spend IS NOT DISTINCT FROM 3;", "2026"},
  };
  for (const auto& [sql, answer] : answers) EXPECT_THAT(rows(sql), ElementsAre(answer)) << sql;
}

TEST_F(BigQuerySql, AMergeSwapsRowsAndPaysOnlyForItsPartitions) {
  sandbox.run_sql("d", "CREATE TABLE staged AS SELECT 'A' AS account, DATE '2026-03-03' AS day");
  const json job = query(
      merge_where("(target.`day` BETWEEN DATE '2026-03-02' AND DATE '2026-03-09' AND target.`account` IN ('A'))"));
  EXPECT_EQ(job["statistics"]["query"]["dmlStats"], R"({"insertedRowCount":"1","deletedRowCount":"1"})"_json);
  EXPECT_THAT(rows(), ElementsAre("A 2026-03-01 1", "A 2026-03-03 NULL", "B 2026-03-02 3"));
  const JobRecord record = sandbox.jobs().back();
  EXPECT_THAT(record.partitions_touched, ElementsAre("20260302", "20260303"));
  EXPECT_THAT(record.partitions_scanned, ElementsAre("20260302"));
  // Two columns of the staged row and of the two scanned rows, then those two rows in full.
  EXPECT_EQ(record.bytes_processed, (3 * (3 + 8)) + (2 * (3 + 8 + 16)));
  EXPECT_EQ(record.bytes_billed, 2 * kMinimum);
}

TEST_F(BigQuerySql, OnlyAConstantFilterOnTheBareColumnPrunes) {
  for (const char* filter : {"day = '2026-03-01' OR account = 'C'", "CAST(day AS STRING) = '2026-03-01'",
                             "day = (SELECT DATE '2026-03-01')", "account = 'C'"}) {
    query(formatted("SELECT spend FROM ads WHERE {}", filter));
    EXPECT_THAT(sandbox.jobs().back().partitions_scanned, ElementsAre("20260301", "20260302")) << filter;
  }
  query("SELECT spend FROM ads AS a WHERE (a.day < '2026-03-02' AND (spend > 0 OR account = 'C')) ORDER BY 1");
  EXPECT_THAT(sandbox.jobs().back().partitions_scanned, ElementsAre("20260301"));
  query("SELECT count(*) FROM ads");
  EXPECT_EQ(sandbox.jobs().back().bytes_processed, 0);
  query("SELECT 1");
  EXPECT_EQ(sandbox.jobs().back().bytes_billed, 0);
}

TEST_F(BigQuerySql, MetadataFollowsEveryStatement) {
  const json before = table();
  EXPECT_EQ(reason_in(query(R"(
      CREATE VIEW newest AS SELECT s.* FROM d.ads AS s QUALIFY s.day = MAX(s.day) OVER (PARTITION BY s.account);
      ALTER TABLE ads ADD COLUMN clicks INT64;
      INSERT INTO ads (account, day, spend, clicks) VALUES ('C', '2026-03-05', -1.25, NULL);
      UPDATE ads SET clicks = 7 WHERE account = 'B';
      DELETE ads WHERE account = 'A';
      ALTER TABLE ads RENAME COLUMN spend TO aside, RENAME COLUMN clicks TO spend, RENAME COLUMN aside TO clicks;
      ALTER TABLE ads ALTER COLUMN spend SET DATA TYPE FLOAT64;
      ALTER TABLE ads ALTER COLUMN spend SET OPTIONS (description = "Ours."))")),
            "none");
  EXPECT_EQ(sandbox.jobs().back().statement_type, "SCRIPT");
  EXPECT_THAT(rows("SELECT account, clicks, spend FROM newest"), ElementsAre("B 3 7.0", "C -1.25 NULL"));
  const json after = table();
  EXPECT_EQ(after["schema"]["fields"][2],
            R"({"name":"clicks","type":"NUMERIC","mode":"NULLABLE","description":"Money."})"_json);
  EXPECT_EQ(after["schema"]["fields"][3],
            R"({"name":"spend","type":"FLOAT","mode":"NULLABLE","description":"Ours."})"_json);
  EXPECT_EQ(after["numRows"], "2");
  EXPECT_EQ(after["creationTime"], before["creationTime"]);
  EXPECT_GT(after["lastModifiedTime"], before["lastModifiedTime"]);

  query("CREATE OR REPLACE TABLE ads AS SELECT * FROM ads; DROP VIEW newest");
  EXPECT_GT(table()["creationTime"], after["lastModifiedTime"]);
  EXPECT_THAT(sandbox.tables("d"), ElementsAre("ads"));
}

TEST_F(BigQuerySql, ADryRunNamesTheStatementAndChangesNothing) {
  for (const auto& [sql, type] : TextMap{
           {"SELECT 1;", "SELECT"}, {"DELETE FROM ads WHERE true", "DELETE"}, {"SELECT 1; DROP TABLE ads", "SCRIPT"}}) {
    json job = query_job("dry", sql);
    job["configuration"]["dryRun"] = true;
    EXPECT_EQ(call("POST", "jobs", job).body()["statistics"]["query"]["statementType"], type);
  }
  EXPECT_EQ(rows(), kSeeded);
  EXPECT_THAT(sandbox.jobs(), IsEmpty());
}

TEST_F(BigQuerySql, ResultsComeInPagesInTheWireFormat) {
  call("POST", "jobs",
       query_job(
           "q",
           "SELECT spend, [STRUCT(TIMESTAMP '2026-03-08 07:00:00' AS t)] AS times, NULL FROM ads ORDER BY spend DESC"));
  const auto path = formatted("queries/q?location={}&maxResults=2", kRegion);
  const json first = call("GET", path + "&formatOptions.useInt64Timestamp=true").body();
  EXPECT_EQ(first["totalRows"], "3");
  EXPECT_EQ(first["schema"]["fields"][2]["name"], "f0_");
  EXPECT_EQ(first["rows"][0], R"({"f":[{"v":"3"},{"v":[{"v":{"f":[{"v":"1772953200000000"}]}}]},{"v":null}]})"_json);
  const json last = call("GET", path + "&pageToken=" + first["pageToken"].get<std::string>()).body();
  EXPECT_EQ(last["rows"], R"([{"f":[{"v":"1"},{"v":[{"v":{"f":[{"v":"1.772953200000000E+09"}]}}]},{"v":null}]}])"_json);
  EXPECT_FALSE(last.contains("pageToken"));
}

TEST_F(BigQuerySql, OneJobChangesAtMost4000Partitions) {
  const auto insert_days = [&](int days) {
    return reason_in(query(formatted(
        "INSERT ads (day) SELECT DATE_ADD(DATE '2000-01-01', INTERVAL n DAY) FROM UNNEST(GENERATE_ARRAY(1, {})) AS n",
        days)));
  };
  EXPECT_EQ(insert_days(4001), "resourcesExceeded");
  EXPECT_EQ(rows(), kSeeded);
  EXPECT_EQ(insert_days(4000), "none");
}

}  // namespace
}  // namespace millrace::sandbox::bigquery
