#include "bigquery_test.h"

#include "base/format.h"
#include "sandbox/bigquery/project/database.h"
#include "support/temp_dir.h"

namespace millrace::sandbox::bigquery {

std::string reason_in(const json& reply) {
  return reply.value("/error/errors/0/reason"_json_pointer,
                     reply.value("/status/errorResult/reason"_json_pointer, "none"));
}

std::string reason_in(const Answer& answer) {
  return reason_in(answer.body());
}

json table_reference(const std::string& table) {
  return {{"projectId", "sandbox-project"}, {"datasetId", "d"}, {"tableId", table}};
}

json query_job(const std::string& id, const std::string& sql) {
  json job{{"jobReference", {{"jobId", id}, {"location", kRegion}}}};
  job["configuration"]["query"] = {{"query", sql}, {"useLegacySql", false}, {"defaultDataset", {{"datasetId", "d"}}}};
  return job;
}

json load_job(const std::string& id, const std::string& disposition) {
  json job{{"jobReference", {{"jobId", id}, {"location", kRegion}}}};
  job["configuration"]["load"] = {{"sourceFormat", "PARQUET"},
                                  {"destinationTable", table_reference("ads")},
                                  {"createDisposition", "CREATE_NEVER"},
                                  {"writeDisposition", disposition}};
  return job;
}

std::string parquet_of(const std::string& query) {
  static Database writer;
  const testing::TempDir folder;
  writer.execute(formatted("COPY ({}) TO {}", query, duckdb_text((folder.path() / "rows.parquet").string())));
  return folder.read("rows.parquet");
}

BigQueryTest::BigQueryTest(const BigQueryOptions& options) : sandbox(options, clock) {
  sandbox.create_dataset("d", kRegion);
  sandbox.run_sql("d", R"(
      CREATE TABLE ads (account STRING, day DATE, spend NUMERIC OPTIONS (description = 'Money.'))
      PARTITION BY day CLUSTER BY account
      AS SELECT 'A', DATE '2026-03-01', 1 UNION ALL SELECT 'A', DATE '2026-03-02', 2.5
         UNION ALL SELECT 'B', DATE '2026-03-02', 3)");
}

Answer BigQueryTest::call(const std::string& method, const std::string& path, const json& body,
                          const TextMap& headers) {
  TextMap all = headers;
  all.insert({{"Authorization", "Bearer " + token}, {"Content-Type", "application/json"}});
  const auto text = body.is_string() ? body.get<std::string>() : body.dump();
  return client.send(method, path.starts_with('/') ? path : kApi + path, all, body.is_null() ? "" : text);
}

json BigQueryTest::get_job(const std::string& id) {
  return call("GET", formatted("jobs/{}?location={}", id, kRegion)).body();
}

json BigQueryTest::query(const std::string& sql) {
  const auto id = formatted("query_{}", ++jobs_made_);
  const Answer answer = call("POST", "jobs", query_job(id, sql));
  return answer.status == 200 ? get_job(id) : answer.body();
}

json BigQueryTest::load(const std::string& file, const std::string& disposition) {
  return upload(load_job(formatted("load_{}", ++jobs_made_), disposition), file);
}

json BigQueryTest::upload(const json& job, const std::string& file) {
  const auto body = formatted(
      "--edge\r\nContent-Type: application/json\r\n\r\n{}\r\n--edge\r\nContent-Type: */*\r\n\r\n{}\r\n--edge--",
      job.dump(), file);
  const Answer answer =
      client.send("POST", kUploads + "?uploadType=multipart",
                  {{"Authorization", "Bearer " + token}, {"Content-Type", "multipart/related; boundary=edge"}}, body);
  return answer.status == 200 ? get_job(job["jobReference"]["jobId"]) : answer.body();
}

std::string BigQueryTest::start_upload(const json& job) {
  return call("POST", kUploads + "?uploadType=resumable", job).headers.at("Location").substr(sandbox.url().size());
}

Answer BigQueryTest::put(const std::string& session, const std::string& range, const std::string& bytes) {
  return client.send("PUT", session,
                     {{"Authorization", "Bearer " + token},
                      {"Content-Range", "bytes " + range},
                      {"Content-Type", "application/octet-stream"}},
                     bytes);
}

Lines BigQueryTest::rows(const std::string& sql) {
  Lines lines;
  for (const auto& row : sandbox.run_sql("d", sql)) {
    std::string line;
    for (const auto& value : row) line += ' ' + value.value_or("NULL");
    lines.push_back(line.substr(1));
  }
  std::ranges::sort(lines);
  return lines;
}

json BigQueryTest::table(const std::string& name) const {
  return json::parse(sandbox.table_json("d", name));
}

void BigQueryTest::advance(Duration duration) {
  clock.advance(duration);
  token = sandbox.google().issue_token();
}

}  // namespace millrace::sandbox::bigquery
