#pragma once

#include <memory>

#include "base/clock.h"
#include "destinations/postgres/copy_encoder.h"
#include "destinations/postgres/session.h"
#include "destinations/sql/connection.h"

namespace millrace::postgres {

// Settings and locks last only as long as a transaction, so nothing is left in a session that a pooler may pass on.
class PostgresConnection final : public sql::Connection {
 public:
  PostgresConnection(const Address& address, Access access, Clock& clock, const std::stop_token& stop);

  void query(const std::string& sql, ResultSink& sink) override;
  void execute(const std::string& sql) override;
  void confine() override { confined_ = true; }
  void transaction(Purpose purpose, const std::string& table, const std::function<void()>& work) override;
  std::int64_t append(const std::string& table, const BatchSource& rows) override;
  void create_own_table(const std::string& table, std::string_view columns) override;
  void change_schema(const sql::SchemaChange& change) override;

  std::vector<Column> columns_of(const std::string& table) override;
  bool has_view(const std::string& name) override;
  std::vector<ResultRow> own_tables() override;
  std::string contents_of(const std::string& table) override;
  [[nodiscard]] bool contents_follow_commits() const override { return false; }
  [[nodiscard]] Diagnostics caveats() const override;

  [[nodiscard]] sql::Dialect dialect() const override;
  [[nodiscard]] std::string stored_name(std::string_view name) const override;
  [[nodiscard]] std::string qualified(std::string_view table) const override;
  [[nodiscard]] std::string_view type_name(FieldType type) const override;

  // Proves that the role can create, load, change and drop a table, and load those that are there. Leaves nothing.
  void try_out();

 private:
  Result run(const std::string& sql);
  void begin(Purpose purpose, const std::string& table);
  void within(const std::function<void()>& work);
  void query_for_user(const std::string& sql, ResultSink& sink);
  [[nodiscard]] std::string relation_named(const std::string& name) const;

  Session session_;
  std::string schema_;
  Access access_;
  Clock& clock_;
  std::stop_token stop_;
  CopyEncoder encoder_;
  bool confined_ = false;
  bool in_transaction_ = false;
  std::string held_back_;  // Statements that travel with the next whose answer is needed.
};

}  // namespace millrace::postgres
