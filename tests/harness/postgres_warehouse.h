#pragma once

#include "destinations/postgres/session.h"
#include "harness/postgres_server.h"
#include "harness/test_warehouse.h"

namespace millrace::testing {

// The schema `marketing` of a server of its own, loaded by the role `loader`, which is no superuser.
class PostgresWarehouse final : public TestWarehouse {
 public:
  explicit PostgresWarehouse(Clock& clock) : TestWarehouse("postgres", clock) {}

  [[nodiscard]] Settings settings() const override { return {{"url", {server.url()}}, {"schema", {"marketing"}}}; }
  // As `loader`. Takes several statements too.
  void tamper(const std::string& sql) override;
  void drop_table(const std::string& table) override { tamper("DROP TABLE IF EXISTS " + table + " CASCADE"); }
  std::string description_of(const std::string& table, const std::string& column) override;
  void save() override;
  void restore() override;

  // Runs statements as a superuser, with `marketing` on the search path. Gives the rows of the last.
  Rows administer(const std::string& sql) const;
  // For a transaction that stays open.
  [[nodiscard]] std::unique_ptr<postgres::Session> connect(const std::string& role,
                                                           const std::string& database = "warehouse") const;
  // Runs PL/pgSQL before each row that is added to `ads`, in place of what an earlier call gave.
  void on_insert(const std::string& statement);
  // Throws if the condition does not come true within a minute.
  void wait_until(const std::string& condition) const;
  // Until just that many sessions wait for what pg_stat_activity calls so.
  void wait_for_event(const std::string& event, int sessions = 1) const;

  PostgresServer server;
};

}  // namespace millrace::testing
