#include <gmock/gmock.h>

#include "base/format.h"
#include "config/schedule_text.h"
#include "fixture.h"

namespace millrace::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

TransferDefinition transfer_of(std::string_view keys) {
  return valid(with_transfer(keys)).transfers.at(0);
}

// The transfers `a`, on line 7, and `b`, on line 8, start with the same connection, group and destination.
std::string with_two_transfers(std::string_view a, std::string_view b) {
  return formatted(R"(connections: {{c: {{platform: acme}}, c2: {{platform: acme}}, z: {{platform: zenith}}}}
destinations: {{d: {{type: file}}, same: {{type: file, schema: main}}, other: {{type: file, schema: other}}}}
table_groups: {{g: {{platform: acme, tables: {{t: {{preset: daily}}}}}}, z: {{platform: zenith, tables: {{t: {{preset: daily}}}}}},
  longer: {{platform: acme, tables: {{t: {{preset: daily, history: all, metrics: [clicks, spend]}}}}}},
  wider: {{platform: acme, tables: {{t: {{preset: daily, metrics: [spend]}}, t_latest: {{preset: daily}}}}}}}}
transfers:
  a: {{<<: &base {{connection: c, table_group: g, destination: d}}, {}}}
  b: {{<<: *base, {}}})",
                   a, b);
}

Diagnostics readiness_of(std::string_view a, std::string_view b) {
  return config::check_readiness(valid(with_two_transfers(a, b)));
}

TEST(Transfer, NeedsOnlyAConnection) {
  const auto transfer = transfer_of("");
  EXPECT_EQ(transfer.connections, Texts{"c"});
  EXPECT_EQ(transfer.accounts.listed, std::nullopt);
  EXPECT_EQ(transfer.destination, "default");
  EXPECT_EQ(transfer.schedule, config::parse_schedule("daily 06:00"));
  ASSERT_EQ(transfer.tables.size(), 2);
  EXPECT_EQ(transfer.tables[0].name, "acme_daily");
  EXPECT_EQ(transfer.tables[0].mode, Mode::incremental);
  EXPECT_EQ(transfer.tables[0].refresh_window, 28);
  EXPECT_EQ(transfer.tables[0].history, History{.count = 6});
  EXPECT_EQ(transfer.tables[1].name, "acme_campaigns");
  EXPECT_EQ(transfer.tables[1].mode, Mode::full_refresh);
}

TEST(Transfer, NamesADefaultTableWithOrWithoutItsPlatform) {
  const auto transfer = transfer_of(
      "table_prefix: EU_, tables: {daily: {mode: Full_Append}, "
      "acme_campaigns: {mode: daily_snapshot}}");
  EXPECT_EQ(transfer.tables.at(0).key, "acme_daily");
  EXPECT_EQ(transfer.tables.at(0).name, "eu_acme_daily");
  EXPECT_EQ(transfer.tables.at(0).mode, Mode::full_append);
  EXPECT_EQ(transfer.tables.at(1).mode, Mode::daily_snapshot);
  expect_mistake(with_transfer("tables: {daily: {}, acme_daily: {}}"), 3, "same table");
  expect_mistake(with_transfer("tables: {dayly: {}}"), 3, "unknown table", "`daily`");
}

TEST(Transfer, NamesWhatItUses) {
  const auto definitions = valid(R"(
connections: {"Tienda, S.A.": {platform: acme}, null: {platform: acme}}
destinations: {倉庫: {type: file}}
transfers:
  null_or_not:
    exclude:
    connection: Tienda, S.A.
  007: {connection: ["Tienda, S.A.", "null"]})");
  EXPECT_EQ(definitions.transfers.at(0).destination, "倉庫");
  EXPECT_EQ(definitions.transfers.at(1).name, "007");
  EXPECT_EQ(definitions.transfers.at(1).connections, (Texts{"Tienda, S.A.", "null"}));

  expect_mistake(with_transfer("destination: defualt"), 3, "unknown destination", "`default`");
  expect_mistake(with_transfer("table_group: g"), 3, "unknown table group", "define");
  expect_mistake(with_transfer("") + "destinations: {a: {type: file}, b: {type: file}}", 3, "needs `destination`",
                 "a, b");
  expect_mistake("transfers: {x: {}}", 1, "needs `connection`");
  expect_mistake("transfers: {x: {connection: []}}", 1, "lists no connection");
  expect_mistake(with_two_transfers("", "connection: [c, z]"), 8, "`z` connects to `zenith`");
  expect_mistake(with_two_transfers("", "table_group: z"), 8, "is for `zenith`");
}

TEST(Transfer, SaysNothingMoreAboutAnEntryThatHasAMistake) {
  constexpr auto kTransfers = "\ntransfers: {x: {connection: c, accounts: 1, tables: {daily: {mode: incremental}}}}";
  expect_mistake(std::string("connections: {c: {platform: nope}}") + kTransfers, 1, "unknown platform");
  expect_mistake(std::string("conections: {c: {platform: acme}}") + kTransfers, 1, "unknown key", "`connections`");
  expect_mistake(std::string("sources: {c: {platform: acme}}") + kTransfers, 1, "unknown key");
  expect_mistake(std::string("connections: [c]") + kTransfers, 1, "not a list");
  expect_mistake(with_table("dimensions: dat", "mode: incremental, history: all"), 3, "unknown dimension");
  expect_mistake(with_transfer("accounts: [1, x], tables: {daily: {accounts: {2: {options: {}}}}}"), 3, "`x`");
}

TEST(Transfer, ReportsEveryMistakeAtOnceInOrder) {
  const auto diagnostics = read(R"(transfers:
  x:
    connection: c
    table_group: g
    schedule: often
    tables: {t: {mode: incremental}}
table_groups:
  g:
    platform: acme
    tables:
      t:
        metrics: [clicks, spent]
        history: forever
connections:
  c: {platform: acme, tokn: x})")
                               .diagnostics;
  std::vector<int> lines;
  for (const auto& diagnostic : diagnostics) lines.push_back(diagnostic.line);
  EXPECT_THAT(lines, ElementsAre(5, 6, 12, 13, 15)) << ::testing::PrintToString(diagnostics);
}

TEST(Accounts, AreCanonicalText) {
  EXPECT_EQ(transfer_of("accounts: [00731, act_123, 123, 90071992547409931234]").accounts.listed,
            (Texts{"00731", "123", "90071992547409931234"}));
  EXPECT_EQ(transfer_of("accounts: 5").accounts.listed, Texts{"5"});
  const auto all_but_one = transfer_of("accounts: ALL, exclude: act_2").accounts;
  EXPECT_TRUE(all_but_one.includes("1"));
  EXPECT_FALSE(all_but_one.includes("2"));
}

TEST(Accounts, MistakesAreNamed) {
  expect_mistake(with_transfer("accounts: 1e5"), 3, "`1e5` is not an account id");
  expect_mistake(with_transfer("accounts: '1, 2'"), 3, "takes a list");
  for (const auto* keys : {"accounts: []", "accounts: ", "accounts: 1, exclude: act_1"}) {
    expect_mistake(with_transfer(keys), 3, "no account is selected");
  }
}

TEST(Overrides, ReplaceFiltersOnTheSameFieldAndAddToOthers) {
  const auto table = table_of(
      "preset: daily, filters: [{field: age, op: equals, value: 1}, {field: spend, op: gt, value: 0}, "
      "{any: [{field: age, op: is_empty}, {field: country, op: is_empty}]}]",
      "history: 9 days, filters: [{field: age, op: equals, value: 2}]");
  EXPECT_EQ(table.history, (History{.kind = History::Kind::days, .count = 9}));
  EXPECT_THAT(table.query.local_filters,
              ElementsAre(Filter{{{"spend", FilterOp::gt, {"0"}}}},
                          Filter{{{"age", FilterOp::is_empty, {}}, {"country", FilterOp::is_empty, {}}}},
                          Filter{{{"age", FilterOp::equals, {"2"}}}}));
}

TEST(Overrides, SetOptionsByKeyAndByAccount) {
  const auto table =
      table_of("preset: monthly", "options: {archived: true}, accounts: {act_7: {options: {page_size: 1}}}");
  EXPECT_EQ(table.query_for("8").options, (Settings{{"page_size", {"50"}}, {"archived", {"true"}}}));
  EXPECT_EQ(table.query_for("7").options, (Settings{{"page_size", {"1"}}, {"archived", {"true"}}}));
}

TEST(Overrides, MistakesAreNamed) {
  expect_mistake(with_table("preset: daily", "mode: incremntal"), 6, "unknown mode", "`incremental`");
  expect_mistake(with_table("metrics: spend", "mode: incremental"), 6, "cannot be `incremental`", "`date`");
  expect_mistake(with_table("preset: campaigns", "mode: incremental"), 6, "cannot be `incremental`", "daily_snapshot");
  expect_mistake(with_table("preset: campaigns", "history: all"), 6, "does not apply");
  expect_mistake(with_table("preset: daily", "metrics: [spend]"), 6, "unknown key", "table group");
  expect_mistake(with_table("preset: daily", "refresh_window: 7 days"), 6, "whole number", "no unit");
  expect_mistake(with_table("preset: daily", "refresh_window: 0"), 6, "from 1 to 3650");
  expect_mistake(with_table("dimensions: age", "options: {windows: 1d_view}"), 6, "does not go with");
  expect_mistake(with_table("dimensions: age", "accounts: {7: {options: {windows: 1d_view}}}"), 6, "does not go with");
  expect_mistake(with_table("preset: daily", "accounts: {7: {options: }, act_7: {options: }}"), 6, "twice");
  expect_mistake(with_transfer("exclude: 7, tables: {daily: {accounts: {7: {options: }}}}"), 3, "does not load");
}

TEST(RefreshWindow, DrawsANoteWhereItIsShortOrIdle) {
  const auto [definitions, diagnostics] = read(with_transfer("refresh_window: 3"));
  EXPECT_THAT(diagnostics,
              ElementsAre(FieldsAre(Severity::note, HasSubstr("3 days"), HasSubstr("28"), 3, ::testing::_)));
  EXPECT_EQ(definitions.transfers.at(0).tables.at(0).notes, diagnostics);
  EXPECT_EQ(definitions.transfers.at(0).tables.at(1).notes, Diagnostics());

  const auto table = transfer_of("refresh_window: 3, tables: {daily: {refresh_window: 28}}").tables.at(0);
  EXPECT_EQ(table.refresh_window, 28);
  EXPECT_EQ(table.notes, Diagnostics());
  EXPECT_THAT(table_of("preset: monthly", "refresh_window: 3").notes.at(0).message, HasSubstr("no effect"));
}

TEST(Schedule, HasEveryForm) {
  using Kind = Schedule::Kind;
  using config::parse_schedule;
  EXPECT_EQ(parse_schedule("Manual"), Schedule{.kind = Kind::manual});
  EXPECT_EQ(parse_schedule("hourly"), (Schedule{.kind = Kind::hours, .every_hours = 1}));
  EXPECT_EQ(parse_schedule("every  12 hours"), (Schedule{.kind = Kind::hours, .every_hours = 12}));
  EXPECT_EQ(parse_schedule("daily 2:30"), (Schedule{.kind = Kind::daily, .time_of_day = 2h + 30min}));
  EXPECT_EQ(parse_schedule("weekly Sunday 23:59"),
            (Schedule{.kind = Kind::weekly, .weekday = std::chrono::Sunday, .time_of_day = 23h + 59min}));
  EXPECT_EQ(transfer_of("schedule: monthly 31 00:00").schedule,
            (Schedule{.kind = Kind::monthly, .day_of_month = 31, .time_of_day = 0min}));
}

TEST(Schedule, MistakesAreNamed) {
  expect_mistake(with_transfer("schedule: 0 6 * * *"), 3, "not a schedule", "`daily 06:00`");
  expect_mistake(with_transfer("schedule: daily 24:00"), 3, "not a time of day");
  expect_mistake(with_transfer("schedule: every 5 hours"), 3, "cannot repeat", "2, 3, 6 or 12");
  expect_mistake(with_transfer("schedule: weekly mondy 06:00"), 3, "unknown weekday", "`monday`");
  expect_mistake(with_transfer("schedule: monthly 32 06:00"), 3, "not a day of the month");
}

TEST(TableNames, MustSuitAWarehouse) {
  const auto with_tables = [](std::string_view first, std::string_view second = "other") {
    return with_transfer("table_group: g") +
           formatted("table_groups: {{g: {{platform: acme, tables: {{{}: &t {{preset: daily}}, {}: *t}}}}}}", first,
                     second);
  };
  EXPECT_EQ(valid(with_tables("Ads")).transfers.at(0).tables.at(0).name, "ads");
  expect_mistake(with_tables("Ad Daily"), 4, "cannot be the name of a table", "`ad_daily`");
  expect_mistake(with_tables("7day"), 4, "cannot be the name of a table", "`_7day`");
  expect_mistake(with_tables("_millrace_runs"), 4, "Millrace's own tables");
  expect_mistake(with_tables("ads", "ADS"), 4, "same name");
  expect_mistake(with_transfer("table_prefix: eu-"), 3, "cannot start the name", "`eu_`");
  expect_mistake(with_transfer("table_prefix: _millrace"), 3, "Millrace's own tables");
  expect_mistake(with_transfer("table_prefix: null"), 3, "lacks a value");
}

TEST(SharedTables, NeedTheSamePlatformDefinitionAndMode) {
  for (const auto* keys : {"table_group: longer", "tables: {t: {options: {page_size: 1}}}",
                           "table_group: wider, destination: other", "table_group: wider, table_prefix: b_"}) {
    EXPECT_EQ(read(with_two_transfers("", keys)).diagnostics, Diagnostics()) << keys;
  }
  expect_mistake(with_two_transfers("", "table_group: wider, destination: same"), 8, "another definition");
  expect_mistake(with_two_transfers("", "table_group: z, connection: z"), 8, "another platform");
  expect_mistake(with_two_transfers("", "tables: {t: {mode: full_refresh}}"), 8, "in `incremental` mode");
  expect_mistake(with_two_transfers("destination: other", "table_group: wider, tables: {t: {mode: full_append}}"), 8,
                 "`t_latest` would be both a table and the view");
}

TEST(Readiness, ReportsOnlyClaimsThatAreCertainToClash) {
  const auto clash = [](std::string_view accounts) {
    return ElementsAre(FieldsAre(Severity::error, HasSubstr(accounts), HasSubstr("table_prefix"), 8, ::testing::_));
  };
  EXPECT_THAT(readiness_of("", "destination: same"), clash("the accounts of `c`"));
  EXPECT_THAT(readiness_of("", "exclude: 1"), clash("the accounts of `c`"));
  EXPECT_THAT(readiness_of("", "accounts: 2"), clash("account `2`"));
  EXPECT_THAT(readiness_of("accounts: [1, 2]", "connection: c2, accounts: act_2"), clash("account `2`"));

  EXPECT_EQ(readiness_of("accounts: 1", "accounts: 2"), Diagnostics());
  EXPECT_EQ(readiness_of("accounts: 1", "exclude: 1"), Diagnostics());
  EXPECT_EQ(readiness_of("exclude: 1", "exclude: 2"), Diagnostics());
  EXPECT_EQ(readiness_of("accounts: 1", "connection: c2"), Diagnostics());
  EXPECT_EQ(readiness_of("", "connection: c2"), Diagnostics());
  EXPECT_EQ(readiness_of("", "destination: other"), Diagnostics());
}

}  // namespace
}  // namespace millrace::testing
