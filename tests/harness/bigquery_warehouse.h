#pragma once

#include "harness/test_warehouse.h"
#include "sandbox/bigquery/bigquery_sandbox.h"

namespace millrace::testing {

class GoogleSqlWarehouse : public TestWarehouse {
 public:
  explicit GoogleSqlWarehouse(Clock& clock) : TestWarehouse("bigquery", clock) {}

  void set_description(const std::string& table, const std::string& column, const std::string& text) override;
  [[nodiscard]] std::string quoted(const std::string& name) const override;
  [[nodiscard]] std::string series(int rows) const override;
};

// A dataset in our double of BigQuery.
class BigQueryWarehouse final : public GoogleSqlWarehouse {
 public:
  static constexpr const char* kDataset = "marketing";

  explicit BigQueryWarehouse(Clock& clock, const sandbox::BigQueryOptions& options = {.needs_polling = false});

  [[nodiscard]] Settings settings() const override;
  void tamper(const std::string& sql) override;
  std::string description_of(const std::string& table, const std::string& column) override;
  void save() override { saved_ = server.snapshot(); }
  void restore() override { server.restore(saved_); }

  sandbox::BigQuerySandbox server;

 private:
  sandbox::bigquery::Snapshot saved_;
};

// The double, unless MILLRACE_TEST_BIGQUERY_PROJECT and MILLRACE_TEST_BIGQUERY_KEY_FILE name a real project.
std::unique_ptr<TestWarehouse> make_bigquery_warehouse(Clock& clock);

}  // namespace millrace::testing
