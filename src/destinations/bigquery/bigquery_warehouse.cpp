#include "destinations/bigquery/bigquery_warehouse.h"

#include "base/format.h"
#include "base/text.h"
#include "destinations/bigquery/committing.h"
#include "destinations/bigquery/describing.h"
#include "destinations/bigquery/ledger.h"
#include "destinations/bigquery/migrating.h"
#include "destinations/bigquery/results.h"

namespace millrace::bigquery {
namespace {

class BigQueryWarehouse final : public Warehouse {
 public:
  BigQueryWarehouse(std::unique_ptr<Session> session, Access access) : session_(std::move(session)), access_(access) {}

  StoredTable describe(const std::string& table) override { return describe_table(*session_, table); }

  void migrate(const std::string& table, const Migration& migration) override {
    migrate_table(*session_, table, migration);
  }

  Receipt commit(const Commit& commit) override { return commit_to_table(*session_, commit); }

  std::optional<Receipt> find_receipt(const std::string& table, const std::string& commit_id) override {
    const auto reading = Ledger(*session_, table).read();
    return reading ? reading->record.receipt_of(commit_id) : std::nullopt;
  }

  void raise_fence(const std::string& table, const Fence& fence) override {
    Ledger(*session_, table, {fence}).raise_fence();
  }

  void query(const std::string& sql, ResultSink& sink) override {
    if (access_ == Access::read) require_select(sql);
    read_result(*session_, session_->jobs.run(session_->jobs.query(sql)), sink);
  }

  Diagnostics caveats() override { return session_->dataset.caveats(); }
  std::int64_t take_bytes_billed() override { return session_->jobs.take_bytes_billed(); }

 private:
  // The credentials can write, so BigQuery's own parser has to vouch for the statement.
  void require_select(const std::string& sql) {
    if (const std::string type = session_->jobs.statement_type(sql); type != "SELECT") {
      throw Error(ErrorKind::storage,
                  formatted("the warehouse is open only to read, and BigQuery calls this `{}`", excerpt(type)),
                  "send one SELECT statement");
    }
  }

  std::unique_ptr<Session> session_;
  Access access_;
};

}  // namespace

std::unique_ptr<Warehouse> make_warehouse(std::unique_ptr<Session> session, Access access) {
  return std::make_unique<BigQueryWarehouse>(std::move(session), access);
}

}  // namespace millrace::bigquery
