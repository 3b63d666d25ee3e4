#include "plan/migration.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "model/naming.h"

namespace millrace::plan {
namespace {

TransferTable table_of(const std::vector<std::string>& ids, FieldType type = FieldType::string) {
  TransferTable table{.name = "t"};
  for (const auto& id : ids) table.query.fields.push_back({.id = id, .type = type});
  return table;
}

StoredTable after(const TransferTable& table, const StoredTable& before = {}) {
  return {.status = StoredTable::Status::intact, .columns = plan_migration(table, before).columns};
}

std::string names(const StoredTable& stored) {
  std::string text;
  for (const Column& column : stored.columns) text += column.name + " ";
  return text;
}

TEST(Migration, SystemColumnsSurroundTheFieldsAtCreation) {
  const StoredTable created = after(table_of({"date", "actions.purchase"}));
  EXPECT_EQ(names(created),
            "_detrics_account_id _detrics_row_id _detrics_sync_id date actions_purchase _detrics_synced_at ");
  EXPECT_FALSE(plan_migration(table_of({"actions.purchase", "date"}), created).needed);
  EXPECT_TRUE(names(after(table_of({"clicks"}), created)).ends_with("actions_purchase _detrics_synced_at clicks "));
}

TEST(Migration, CollidingFieldsGetDistinctColumnsAndKeepThem) {
  std::vector<std::string> ids{"Lead Score", "leadScore", "lead_score",      "%",
                               "7 day",      "名前",      "_detrics_row_id", "snapshot_date"};
  const Migration first = plan_migration(table_of(ids), {});
  std::set<std::string> distinct;
  for (const auto& id : ids) {
    EXPECT_TRUE(is_valid_name(first.column_of(id)) && !is_reserved_column(first.column_of(id))) << id;
    distinct.insert(first.column_of(id));
  }
  EXPECT_EQ(distinct.size(), ids.size());
  EXPECT_EQ(first.column_of("lead_score"), "lead_score");

  const Migration without_the_others = plan_migration(table_of({"leadScore"}), after(table_of(ids)));
  EXPECT_EQ(without_the_others.column_of("leadScore"), first.column_of("leadScore"));
  std::ranges::reverse(ids);
  const Migration reordered = plan_migration(table_of(ids), {});
  for (const auto& id : ids) EXPECT_EQ(reordered.column_of(id), first.column_of(id));
}

TEST(Migration, ANewFieldNeverTakesTheColumnOfARemovedOne) {
  const StoredTable stored = after(table_of({"leadScore"}));
  EXPECT_NE(plan_migration(table_of({"lead_score"}), stored).column_of("lead_score"), "lead_score");

  TransferTable renamed = table_of({"other"});
  renamed.column_names["other"] = "lead_score";
  EXPECT_THROW(plan_migration(renamed, stored), Error);
}

TEST(Migration, TypesOnlyWiden) {
  const StoredTable integers = after(table_of({"n"}, FieldType::int64));
  const Migration widened = plan_migration(table_of({"n"}, FieldType::numeric), integers);
  ASSERT_EQ(widened.changes.size(), 1U);
  EXPECT_EQ(widened.changes[0].kind, ColumnChange::Kind::widen);

  const StoredTable amounts = after(table_of({"n"}, FieldType::numeric));
  EXPECT_FALSE(plan_migration(table_of({"n"}, FieldType::int64), amounts).needed);
  EXPECT_THROW(plan_migration(table_of({"n"}, FieldType::date), amounts), Error);
}

}  // namespace
}  // namespace millrace::plan
