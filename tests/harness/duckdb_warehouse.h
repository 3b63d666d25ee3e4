#pragma once

#include "harness/test_warehouse.h"

namespace millrace::testing {

class DuckDbWarehouse final : public TestWarehouse {
 public:
  // The path starts at `folder`.
  explicit DuckDbWarehouse(Clock& clock, std::string path = "warehouse.duckdb", std::string schema = "main")
      : TestWarehouse("duckdb", clock), path_(std::move(path)), schema_(std::move(schema)) {}

  [[nodiscard]] Settings settings() const override;
  void tamper(const std::string& sql) override;
  std::string description_of(const std::string& table, const std::string& column) override;
  void save() override;
  void restore() override;
  // What a transaction deletes stays in DuckDB's memory, beyond the limit that a load sets.
  [[nodiscard]] int millions_of_rows() const override { return 8; }

 private:
  std::string path_;
  std::string schema_;
  TempDir saved_;
};

}  // namespace millrace::testing
