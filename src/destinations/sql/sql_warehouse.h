#pragma once

#include <memory>

#include "destinations/sql/connection.h"
#include "destinations/sql/ledger.h"

namespace millrace::sql {

// A warehouse whose transactions cover rows and schema alike.
class SqlWarehouse final : public Warehouse {
 public:
  explicit SqlWarehouse(std::unique_ptr<Connection> connection)
      : connection_(std::move(connection)), ledger_(*connection_) {}

  StoredTable describe(const std::string& table) override;
  void migrate(const std::string& table, const Migration& migration) override;
  Receipt commit(const Commit& commit) override;
  std::optional<Receipt> find_receipt(const std::string& table, const std::string& commit_id) override;
  void raise_fence(const std::string& table, const Fence& fence) override;
  void query(const std::string& sql, ResultSink& sink) override;
  Diagnostics caveats() override { return connection_->caveats(); }

 private:
  StoredTable look_at(const std::string& table);
  Receipt delete_scope(const Commit& commit);

  std::unique_ptr<Connection> connection_;
  Ledger ledger_;
};

}  // namespace millrace::sql
