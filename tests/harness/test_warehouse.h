#pragma once

#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "base/clock.h"
#include "model/destination.h"
#include "model/destination_context.h"
#include "model/settings.h"
#include "support/rows.h"
#include "support/temp_dir.h"

namespace millrace::testing {

// An empty warehouse that lasts as long as this does. The dialect defaults to standard SQL.
class TestWarehouse {
 public:
  // `type` is the destination's, as the registry lists it.
  TestWarehouse(std::string type, Clock& clock);
  virtual ~TestWarehouse();

  // The destination's keys. Paths are absolute, so that any workspace and any process can use them.
  [[nodiscard]] virtual Settings settings() const = 0;

  // Runs one statement as a user of the warehouse would, behind Millrace's back.
  virtual void tamper(const std::string& sql) = 0;
  // Does nothing if there is no such table.
  virtual void drop_table(const std::string& table);
  virtual std::string description_of(const std::string& table, const std::string& column) = 0;
  virtual void set_description(const std::string& table, const std::string& column, const std::string& text);

  // `restore` puts the whole warehouse back as `save` found it, any number of times, unnoticed by Millrace.
  virtual void save() = 0;
  virtual void restore() = 0;

  [[nodiscard]] virtual std::string quoted(const std::string& name) const;
  // What follows FROM to give that many rows, up to a million.
  [[nodiscard]] virtual std::string series(int rows) const;
  // A size at which replacing all rows in one commit would show a limit.
  [[nodiscard]] virtual int millions_of_rows() const { return 2; }

  // The destination as an entry of millrace.yaml, in flow style.
  [[nodiscard]] std::string yaml() const;
  Destination& destination();
  // Another one, with `changes` laid over the settings.
  std::unique_ptr<Destination> make_destination(const Settings& changes);
  Rows rows(const std::string& sql) { return sorted_rows(*destination().open(Access::read, {}), sql); }

  TempDir folder;  // For the warehouse's own files.

 private:
  std::string type_;
  Clock& clock_;
  std::shared_ptr<http::Transport> transport_;
  std::unique_ptr<Destination> destination_;
};

// Leaves in `to` exactly what is in `from`.
void copy_contents(const TempDir& from, const TempDir& to);

struct WarehouseKind {
  std::string name;  // In the names of tests.
  // The clock is the test's, real or fake, and outlives the warehouse.
  std::function<std::unique_ptr<TestWarehouse>(Clock&)> make;
};

inline void PrintTo(const WarehouseKind& kind, std::ostream* out) {
  *out << kind.name;
}

// Each runs the destination suite, the model test and the kill test.
std::vector<WarehouseKind> all_warehouses();

}  // namespace millrace::testing
