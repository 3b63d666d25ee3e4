#include "harness/bigquery_warehouse.h"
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
  return {
      {"duckdb", make<DuckDbWarehouse>}, {"bigquery", make_bigquery_warehouse}, {"postgres", make<PostgresWarehouse>}};
}

}  // namespace millrace::testing
