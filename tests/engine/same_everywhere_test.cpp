#include "base/format.h"
#include "harness/matchers.h"

namespace millrace::testing {
namespace {

// Two days of syncs in every mode, with a restatement and a new field between them. Gives each table's and view's rows.
std::map<std::string, Rows> live_two_days(Scene& scene) {
  for (const char* more : {"", ", actions.purchase"}) {
    const std::string keys = formatted(
        "dimensions: [date, campaign_name, ad_id, ad_name], metrics: [spend, clicks, ctr{}], history: 9 days", more);
    scene.define(
        formatted("days: {{{0}}}, fresh: {{{0}}}, log: {{{0}}}, daily: {{{0}}}, plans: {{preset: campaigns}}", keys),
        "tables: {fresh: {mode: full_refresh}, log: {mode: full_append}, daily: {mode: daily_snapshot}}");
    EXPECT_THAT(scene.sync(), succeeded());
    scene.clock.set(instant("2026-03-11T06:00:00Z"));
    scene.meta.restate("1001", days("2026-03-05", "2026-03-09"));
  }
  std::map<std::string, Rows> tables;
  for (const std::string table : {"days", "fresh", "log", "daily", "plans"}) tables[table] = scene.contents(table);
  for (const std::string table : {"log", "daily"}) tables[table + "_latest"] = scene.contents(table, "_latest");
  return tables;
}

class SameEverywhere : public ::testing::TestWithParam<WarehouseKind> {};

TEST_P(SameEverywhere, EveryModeGivesTheValuesAndRowIdsOfTheDefaultWarehouse) {
  Scene reference(2, 3);
  Scene scene(2, 3);
  scene.use(GetParam());
  const auto found = live_two_days(scene);
  for (const auto& [table, rows] : live_two_days(reference)) {
    EXPECT_THAT(rows, AllOf(Not(IsEmpty()), ::testing::Each(::testing::ContainsRegex("^100[12] [0-9a-f]{64} "))))
        << table;
    EXPECT_EQ(found.at(table), rows) << table;
  }
}

INSTANTIATE_TEST_SUITE_P(On, SameEverywhere, ::testing::ValuesIn(all_warehouses()),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace millrace::testing
