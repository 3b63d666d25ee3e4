#pragma once

#include "harness/test_warehouse.h"
#include "model/definitions.h"

namespace millrace::testing {

using Cells = std::vector<std::optional<std::string>>;

DayRange march(int first, int last);

// Drives one warehouse table as the engine would. Each call opens the warehouse anew.
struct Ads {
  Destination& destination;
  TransferTable table{
      .name = "ads",
      .query = {.fields = {{"date", FieldType::date}, {"spend", FieldType::numeric, {}, "Money spent."}}}};

  [[nodiscard]] std::unique_ptr<Warehouse> open(Access access = Access::write) const;
  [[nodiscard]] StoredTable describe() const;
  Rows rows(const std::string& sql = "SELECT _detrics_account_id, date, spend FROM ads") const;

  Ads& migrate();
  // Each row is an account, then the table's fields.
  [[nodiscard]] Commit commit_of(std::vector<AccountScope> scope, const std::vector<Cells>& rows) const;
  Receipt load(std::vector<AccountScope> scope, const std::vector<Cells>& rows) const;
  // Makes the table, with the rows of kSeeded.
  Ads& seed();
};

inline const Rows kSeeded{"A 2026-03-01 1", "A 2026-03-02 2", "B 2026-03-02 3"};

}  // namespace millrace::testing
