#pragma once

#include <gtest/gtest.h>

#include "harness/test_warehouse.h"

namespace millrace::testing {

// What every destination must do. It runs on all_warehouses(), and on any other that instantiates it. Time is real, so
// the warehouse can be too.
class DestinationSuite : public ::testing::TestWithParam<WarehouseKind> {
 protected:
  SystemClock clock;
  std::unique_ptr<TestWarehouse> warehouse = GetParam().make(clock);
};

}  // namespace millrace::testing
