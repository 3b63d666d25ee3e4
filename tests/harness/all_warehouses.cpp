#include "harness/duckdb_warehouse.h"
#include "harness/postgres_warehouse.h"

namespace millrace::testing {
namespace {

template <typename Kind>
std::unique_ptr<TestWarehouse> make(Clock& clock) {
  return std::make_unique<Kind>(clock);
}

}  // namespace

std::vector<WarehouseKind> all_warehouses() {
  return {{"duckdb", make<DuckDbWarehouse>}, {"postgres", make<PostgresWarehouse>}};
}

}  // namespace millrace::testing
