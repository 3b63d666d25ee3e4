#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/workspace.h"
#include "engine/run_transfer.h"
#include "harness/test_warehouse.h"
#include "sandbox/meta/meta_sandbox.h"
#include "support/fake_clock.h"
#include "support/rows.h"
#include "support/temp_dir.h"

namespace millrace::testing {

namespace meta = sandbox::meta;

// A workspace, a Meta sandbox and a clock. Every action opens the workspace anew, as a new process would.
class Scene {
 public:
  // Accounts 1001, 1002... in UTC, whose ads each have one row a day that changes only when restated.
  explicit Scene(int accounts = 1, int ads = 1, std::string_view now = "2026-03-10T06:00:00Z");
  Scene(const sandbox::MetaOptions& options, std::string_view now);

  // Later definitions load into a new warehouse of that kind, instead of the default DuckDB file.
  void use(const WarehouseKind& kind) { warehouse = kind.make(clock); }
  template <typename Kind>
  Kind& use() {
    warehouse = std::make_unique<Kind>(clock);
    return static_cast<Kind&>(*warehouse);
  }

  // `tables` are the entries of the one table group, and `keys` those of transfer `t`, in YAML's flow style.
  void define(const std::string& tables, const std::string& keys = {});
  // Each transfer is a name and its keys.
  void define_transfers(const std::string& tables, const std::vector<std::pair<std::string, std::string>>& transfers);

  std::unique_ptr<app::Workspace> open();
  // These clear the sandbox's request log first.
  Run sync(const std::string& transfer = "t") { return run({}, transfer); }
  Run run(const Intent& intent, const std::string& transfer = "t");
  engine::RunPlan plan(const Intent& intent = {});

  Rows rows(const std::string& sql);
  // Every column of a table, or of its view with that suffix, but the two that differ from run to run. No rows if there
  // is no such table.
  Rows contents(const std::string& table, const std::string& suffix = {});
  std::string value(const std::string& sql) { return rows(sql).at(0); }
  // Changes the warehouse as a user would.
  void tamper(const std::string& sql);

  void pass_days(int days) { clock.advance(Days(days)); }
  // The days that the last run asked Meta for, in all tables.
  [[nodiscard]] DaySet fetched_days(const std::string& account = "1001") const;
  [[nodiscard]] std::vector<std::filesystem::path> spool_files() const;

  FakeClock clock;
  sandbox::MetaSandbox meta;
  TempDir folder;
  std::unique_ptr<TestWarehouse> warehouse;  // Null until `use`.
  std::stop_source stop;
  // Called around each commit to the warehouse. They may throw.
  std::function<void()> before_commit = [] {};
  std::function<void()> after_commit = [] {};

 private:
  std::unique_ptr<app::Workspace> planned_in_;  // The last plan points into it.
};

// All that a run had to say, for matching against.
std::string said(const Run& run);

[[noreturn]] void break_warehouse();

}  // namespace millrace::testing
