#include <thread>

#include "harness/matchers.h"
#include "harness/postgres_warehouse.h"

namespace millrace::testing {
namespace {

// Ten days are loaded, and the next day's sync is due.
class PostgresFailure : public ::testing::Test {
 protected:
  PostgresFailure() {
    scene.define(ads_table(), "refresh_window: 3");
    scene.sync();
    old_rows_ = scene.contents("ads");
    scene.pass_days(1);
  }

  void expect_recovery_from_the_spool() {
    EXPECT_EQ(old_rows_.size(), 10U);
    EXPECT_EQ(scene.contents("ads"), old_rows_);
    EXPECT_THAT(scene.sync(), succeeded());
    EXPECT_EQ(std::ranges::count_if(scene.meta.requests(), &meta::Request::is_data_call), 0);
    EXPECT_EQ(scene.value(kCount), "11");
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scene.folder.path() / ".millrace")) {
      if (!entry.is_regular_file()) continue;
      EXPECT_FALSE(scene.folder.read(entry.path()).contains(pg.server.password())) << entry.path();
    }
  }

  Scene scene;
  PostgresWarehouse& pg = scene.use<PostgresWarehouse>();

 private:
  Rows old_rows_;
};

TEST_F(PostgresFailure, ARevokedPermissionNamesTheGrant) {
  pg.administer("REVOKE INSERT ON ads FROM loader");
  const std::string grant = R"(GRANT ALL ON ALL TABLES IN SCHEMA "marketing" TO "loader")";
  EXPECT_THAT(scene.sync(), AllOf(failed(), says("permission denied for table ads"), says(grant)));
  pg.administer(grant);
  expect_recovery_from_the_spool();
}

TEST_F(PostgresFailure, AServerThatDiesMidLoadLosesNothing) {
  pg.on_insert("PERFORM pg_sleep(3600)");
  {
    const std::jthread power_cut([&] {
      pg.wait_for_event("PgSleep");
      pg.server.crash();
    });
    EXPECT_THAT(scene.sync(), AllOf(failed(), says("the connection was lost"), says("check that the server is up")));
  }
  pg.server.start();
  pg.on_insert("NULL");
  expect_recovery_from_the_spool();
}

TEST_F(PostgresFailure, AFullDiskSaysSo) {
  pg.on_insert("RAISE disk_full");
  EXPECT_THAT(scene.sync(), AllOf(failed(), says("free some disk space on the server")));
  pg.on_insert("NULL");
  expect_recovery_from_the_spool();
}

}  // namespace
}  // namespace millrace::testing
