#pragma once

#include <gmock/gmock.h>

#include "ads_table.h"
#include "base/error.h"
#include "base/format.h"
#include "harness/postgres_warehouse.h"
#include "support/fake_clock.h"

namespace millrace::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

// The kind, the cause and the fix of what the action throws.
inline std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return formatted("{}: {} ({})", name_of(error.kind()), error.what(), error.fix());
  }
  return "no failure";
}

inline auto is_failure(const std::string& kind, const std::string& words) {
  return AllOf(::testing::StartsWith(kind + ": "), HasSubstr(words));
}

class Postgres : public ::testing::Test {
 protected:
  using Status = StoredTable::Status;

  FakeClock clock{"2026-04-01T00:00:00Z"};
  PostgresWarehouse pg{clock};
  Ads ads{pg.destination()};
};

}  // namespace millrace::testing
