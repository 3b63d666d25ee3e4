#include "harness/postgres_warehouse.h"

#include <ranges>

#include "base/format.h"
#include "base/text.h"
#include "destinations/postgres/result_text.h"
#include "destinations/sql/row_collector.h"

namespace millrace::testing {

std::unique_ptr<postgres::Session> PostgresWarehouse::connect(const std::string& role,
                                                              const std::string& database) const {
  const std::string url = server.url(role, database) + "?options=-csearch_path%3Dmarketing";
  return std::make_unique<postgres::Session>(postgres::read_address({{"url", {url}}}, {}), std::stop_token());
}

Rows PostgresWarehouse::administer(const std::string& sql) const {
  sql::RowCollector collector;
  postgres::read_as_text(connect("admin")->run(sql), collector);
  Rows texts;
  for (const ResultRow& row : collector.rows) {
    texts.push_back(join(row | std::views::transform([](const auto& cell) { return cell.value_or("NULL"); }), " "));
  }
  std::ranges::sort(texts);
  return texts;
}

void PostgresWarehouse::on_insert(const std::string& statement) {
  tamper(formatted(
      "CREATE OR REPLACE FUNCTION on_insert() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {}; RETURN NEW; END $$;"
      "CREATE OR REPLACE TRIGGER on_insert BEFORE INSERT ON ads FOR EACH ROW EXECUTE FUNCTION on_insert()",
      statement));
}

void PostgresWarehouse::wait_until(const std::string& condition) const {
  administer(
      formatted("SET statement_timeout = '1min'; DO $$ BEGIN WHILE NOT ({}) LOOP "
                "PERFORM pg_sleep(0.01), pg_stat_clear_snapshot(); END LOOP; END $$",
                condition));
}

void PostgresWarehouse::wait_for_event(const std::string& event, int sessions) const {
  wait_until(formatted("(SELECT count(*) FROM pg_stat_activity WHERE usename = 'loader' AND wait_event = '{}') = {}",
                       event, sessions));
}

void PostgresWarehouse::tamper(const std::string& sql) {
  connect("loader")->run("CREATE SCHEMA IF NOT EXISTS marketing; " + sql);
}

std::string PostgresWarehouse::description_of(const std::string& table, const std::string& column) {
  return rows(
             formatted("SELECT col_description(attrelid, attnum) FROM pg_attribute WHERE attrelid = '{}'::regclass AND "
                       "attname = '{}'",
                       table, column))
      .at(0);
}

void PostgresWarehouse::save() {
  connect("admin", "template1")->run("CREATE DATABASE saved TEMPLATE warehouse STRATEGY file_copy");
}

void PostgresWarehouse::restore() {
  const auto session = connect("admin", "template1");
  session->run("DROP DATABASE warehouse WITH (FORCE)");
  session->run("CREATE DATABASE warehouse TEMPLATE saved STRATEGY file_copy");
  session->run("GRANT CREATE ON DATABASE warehouse TO loader");
}

}  // namespace millrace::testing
