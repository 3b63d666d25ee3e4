#include <gmock/gmock.h>

#include "base/format.h"
#include "config/history_text.h"
#include "fixture.h"

namespace millrace::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

using Names = std::map<std::string, std::string>;

std::string with_filters(std::string_view filters) {
  return with_table(formatted("preset: daily, filters: {}", filters));
}

std::vector<Filter> filters_of(std::string_view filters) {
  return valid(with_filters(filters)).transfers.at(0).tables.at(0).query.local_filters;
}

TEST(Table, HasWhatTheExampleSays) {
  const auto table = valid(kExample).transfers.at(0).tables.at(0);
  EXPECT_EQ(table.name, "ad_daily");
  EXPECT_EQ(field_ids(table.query), (Texts{"date", "campaign_id", "campaign_name", "spend", "clicks",
                                           "actions.purchase", "spend.7d_click", "spend.1d_view"}));
  EXPECT_EQ(table.history, History{.count = 12});
  EXPECT_EQ(table.refresh_window, 30);
  EXPECT_EQ(table.column_names, (Names{{"actions.purchase", "purchases"}}));
  EXPECT_THAT(table.query.local_filters, ElementsAre(Filter{{{"campaign_name", FilterOp::contains, {"café brand"}}}}));
}

TEST(Table, IsIncrementalExactlyWhenDated) {
  const auto expect = [](std::string_view keys, Aggregation aggregation, Mode mode) {
    const auto table = table_of(keys);
    EXPECT_EQ(table.query.aggregation, aggregation) << keys;
    EXPECT_EQ(table.mode, mode) << keys;
  };
  expect("dimensions: date, metrics: spend", Aggregation::daily, Mode::incremental);
  expect("dimensions: date, metrics: spend, aggregation: Weekly", Aggregation::weekly, Mode::incremental);
  expect("dimensions: date, metrics: spend, aggregation: total", Aggregation::total, Mode::full_refresh);
  expect("metrics: spend", Aggregation::total, Mode::full_refresh);
  expect("preset: daily, dimensions: age", Aggregation::total, Mode::full_refresh);
  expect("preset: monthly", Aggregation::monthly, Mode::full_refresh);
  expect("report: Campaigns, dimensions: status", Aggregation::total, Mode::full_refresh);
}

TEST(Table, KeysBesideAPresetOverrideIt) {
  const auto table = table_of("preset: MONTHLY, metrics: [spend], options: {page_size: 5}");
  EXPECT_EQ(field_ids(table.query), (Texts{"date", "spend"}));
  EXPECT_EQ(table.history.count, 24);
  EXPECT_EQ(table.query.options, (Settings{{"page_size", {"5"}}, {"archived", {"false"}}}));
  EXPECT_EQ(table_of("preset: daily").description, "Spend by day");
  expect_mistake(with_table("preset: campaigns, report: stats"), 3, "no field `status`");
}

TEST(Table, FieldsIgnoreCaseWhereThatIsUnambiguous) {
  EXPECT_EQ(field_ids(table_of("dimensions: [DATE, LeadScore], metrics: [actions.Purchase, Actions.Lead]").query),
            (Texts{"date", "LeadScore", "actions.purchase", "actions.lead"}));
  expect_mistake(with_table("dimensions: leadscore"), 3, "unknown dimension", "`leadScore`");
}

TEST(Table, EachMistakeIsOneMessage) {
  const auto expect = [](std::string_view keys, std::string_view cause, std::string_view fix = {}) {
    expect_mistake(with_table(keys), 3, cause, fix);
  };
  expect("metrics: spent", "unknown metric `spent`", "did you mean `spend`?");
  expect("dimensions: spend", "is a metric", "`metrics`");
  expect("metrics: date, aggregation: daily", "is a dimension", "`dimensions`");
  expect("dimensions: status", "`stats` report has no field", "`report: campaigns`");
  expect("metrics: [spend, Spend]", "listed twice");
  expect("metrics: 'spend, clicks'", "takes a list", "[a, b]");
  expect("metrics: spend, clicks", "no key of its own", "`[...]`");
  expect("metrcs: spend", "unknown key `metrcs`", "`metrics`");
  expect("fields: [spend], aggregation: daily", "unknown key `fields`", "dimensions, metrics");
  expect("", "has no fields");
  expect("preset: dialy, dimensions: status", "unknown preset", "`daily`");
  expect("report: campaign, dimensions: status", "unknown report", "`campaigns`");
  expect("preset: daily, mode: incremental", "unknown key `mode`", "in the transfer");
  expect("preset: daily, aggregation: hourly", "unknown aggregation", "weekly");
  expect("metrics: spend, aggregation: daily", "needs the `date` dimension");
  expect("dimensions: dat, aggregation: daily", "unknown dimension", "`date`");
  expect("preset: daily, history: 90", "not a history", "`90 days`");
  expect("preset: campaigns, history: all", "`history` does not apply");
  expect("preset: campaigns, aggregation: daily", "`aggregation` does not apply");
}

TEST(Table, IsCheckedThoughNoTransferUsesIt) {
  expect_mistake(R"(table_groups:
  g:
    platform: acme
    tables:
      t:
        dimensions:
          - age
          - country)",
                 8, "does not go with `age`");
  expect_mistake("table_groups: {g: {platform: acme, tables: }}", 1, "has no tables");
  expect_mistake("table_groups: {g: {platform: acme}}", 1, "needs `tables`");
}

TEST(Table, NotesAreKeptAndSaidOnce) {
  const auto reading = read(with_table("metrics: reach", "options: {page_size: 5}, accounts: {7: {options: {}}}"));
  EXPECT_THAT(reading.diagnostics, ElementsAre(FieldsAre(Severity::note, HasSubstr("estimate"), "", 3, ::testing::_)));
  EXPECT_EQ(reading.definitions.transfers.at(0).tables.at(0).notes, reading.diagnostics);
}

TEST(History, ReadsWhatItWrites) {
  for (const auto* text : {"1 day", "90 days", "1 month", "12 months", "since 2026-01-01", "all"}) {
    EXPECT_EQ(config::to_text(config::parse_history(text).value()), text);
  }
  EXPECT_EQ(config::parse_history(" 3  Months "), History{.count = 3});
  for (const auto* text : {"", "0 days", "-1 days", "1.5 months", "99999999999 days", "1201 months", "2 years",
                           "since 2026-02-30", "since 01/02/2026", "since 0026-01-01"}) {
    EXPECT_EQ(config::parse_history(text), std::nullopt) << text;
  }
}

TEST(Filters, AListIsAndAndAnyIsOr) {
  EXPECT_THAT(filters_of("[{field: Spend, op: GT, value: 1.5}, "
                         "{any: [{field: age, op: is_empty}, {field: age, op: in, value: 18}]}]"),
              ElementsAre(Filter{{{"spend", FilterOp::gt, {"1.5"}}}},
                          Filter{{{"age", FilterOp::is_empty, {}}, {"age", FilterOp::in, {"18"}}}}));
}

TEST(Filters, ValuesStayText) {
  EXPECT_EQ(
      filters_of("{field: age, op: in, value: [00731, 1e5, null, ~, no, NULL , '', 0x1F]}").at(0).any.at(0).values,
      (Texts{"00731", "1e5", "null", "~", "no", "NULL", "", "0x1F"}));
  EXPECT_EQ(filters_of("{field: age, op: equals, value: Null}").at(0).any.at(0).values, Texts{"Null"});
  EXPECT_EQ(filters_of("{field: age, op: equals, value: 'a, b'}").at(0).any.at(0).values, Texts{"a, b"});
}

TEST(Filters, MistakesAreNamed) {
  expect_mistake(with_filters("{field: agee, op: equals, value: 1}"), 3, "unknown field", "`age`");
  expect_mistake(with_filters("{field: age, op: equal, value: 1}"), 3, "unknown operator", "`equals`");
  expect_mistake(with_filters("{field: age, value: 1}"), 3, "needs `op`");
  expect_mistake(with_filters("{field: age, op: equals, value: }"), 3, "takes a value");
  expect_mistake(with_filters("{field: age, op: in, values: [1]}"), 3, "unknown key", "`value`");
  expect_mistake(with_filters("{field: age, op: in, value: 'a, b'}"), 3, "takes a list");
  expect_mistake(with_filters("{field: spend, op: gt, value: lots}"), 3, "not a value of `spend`");
  expect_mistake(with_filters("{field: age, op: matches, value: '('}"), 3, "pattern is not valid");
  expect_mistake(with_filters("[spend > 5]"), 3, "not a condition", "field: NAME");
  expect_mistake(with_filters("{any: []}"), 3, "no conditions");
}

TEST(Columns, MayBeRenamedAndSwapped) {
  EXPECT_EQ(table_of("preset: daily, options: {windows: 7d_click}, "
                     "columns: {Spend: Clicks, clicks: spend, spend.7d_click: late}")
                .column_names,
            (Names{{"spend", "clicks"}, {"clicks", "spend"}, {"spend.7d_click", "late"}}));
  EXPECT_EQ(field_ids(table_of("dimensions: [leadScore, LeadScore], columns: {}").query).size(), 2);
}

TEST(Columns, MistakesAreNamed) {
  const auto expect = [](std::string_view columns, std::string_view cause, std::string_view fix = {}) {
    expect_mistake(with_table(formatted("preset: daily, columns: {{{}}}", columns)), 3, cause, fix);
  };
  expect("reach: people", "not a field of this table");
  expect("spend: Total Cost", "cannot be the name", "`total_cost`");
  expect("spend: _detrics_row_id", "fills the column");
  expect("spend: clicks", "would share the column `clicks`");
  expect("spend: n, clicks: N", "would share the column `n`");
  expect("spend: a, SPEND: b", "renamed twice");
  expect_mistake(with_table("preset: daily, columns: {spend: spend_1d_view}", "options: {windows: 1d_view}"), 3,
                 "would share the column");
}

}  // namespace
}  // namespace millrace::testing
