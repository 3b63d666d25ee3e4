#include "fixture.h"

#include <gmock/gmock.h>

#include <map>

#include "base/format.h"
#include "config/history_text.h"
#include "made_up_platform.h"

namespace millrace {

void PrintTo(const Diagnostic& diagnostic, std::ostream* out) {
  *out << formatted("{} on line {}: {}; {}", name_of(diagnostic.severity), diagnostic.line, diagnostic.message,
                    diagnostic.fix);
}

}  // namespace millrace

namespace millrace::testing {
namespace {

std::optional<std::string> environment(const std::string& name) {
  static const std::map<std::string, std::string> variables{{"TOKEN", kSecret},
                                                            {"REGION", kSecret},
                                                            {"LOCAL_URL", "http://127.0.0.1:8701/\r\n"},
                                                            {"ZONE", "Asia/Tokyo"},
                                                            {"EMPTY", ""}};
  return variables.contains(name) ? std::optional(variables.at(name)) : std::nullopt;
}

std::vector<DestinationType> destination_types() {
  return {
      {.id = "file",
       .settings = {{.name = "path", .defaults = {"warehouse.db"}}, {.name = "schema", .defaults = {"main"}}},
       .locate =
           [](const Settings& settings) { return setting(settings, "path") + "#" + setting(settings, "schema"); }},
      {.id = "cloud",
       .settings = {{.name = "project", .required = true},
                    {.name = "region", .choices = {"EU", "US"}},
                    {.name = "password", .secret = true},
                    {.name = "url", .secret = true, .names_host = true},
                    {.name = "key_file", .names_host = true},
                    {.name = "base_url", .type = SettingType::url}},
       .locate = [](const Settings& settings) { return setting(settings, "project"); }},
  };
}

std::string describe(const Query& query) {
  std::string text =
      formatted("{} {} {} {}", query.report, field_ids(query), name_of(query.aggregation), query.options);
  for (const Filter& filter : query.local_filters) {
    for (const auto& [field, op, values] : filter.any) text += formatted(" {} {} {}", field, name_of(op), values);
    text += ";";
  }
  return text;
}

std::string describe(const TransferDefinition& transfer) {
  const auto& [kind, hours, weekday, day, time] = transfer.schedule;
  std::string text = formatted("{} {} {} {} {} {} {} {} {} {}\n", transfer.name, transfer.connections,
                               transfer.accounts.listed.value_or(Texts{"all"}), transfer.accounts.excluded,
                               transfer.destination, std::to_underlying(kind), hours, weekday, day, time);
  for (const auto& table : transfer.tables) {
    text += formatted("  {} {} {} {} {} {}\n", table.name, name_of(table.mode), table.refresh_window,
                      config::to_text(table.history), table.column_names, describe(table.query));
    for (const auto& [id, query] : table.account_queries) text += formatted("    {} {}\n", id, describe(query));
  }
  return text;
}

}  // namespace

const std::string kExample = R"(connections:
  ads:
    platform: acme
    token: ${TOKEN}                  # or leave it out
    base_url: http://127.0.0.1:8701

destinations:
  local: {type: file, path: warehouse.db, timezone: America/New_York}
  prod: {type: cloud, project: acme-data, region: EU, timezone: Europe/Madrid, password: "${TOKEN}"}

table_groups:
  performance:
    platform: acme
    tables:
      ad_daily:
        dimensions: [date, campaign_id, campaign_name]
        metrics: [spend, clicks, actions.purchase]
        aggregation: daily           # daily | weekly | monthly | total
        history: 12 months
        filters:
          - {field: campaign_name, op: contains, value: "café brand"}
        options: {windows: [7d_click, 1d_view]}
        columns: {actions.purchase: purchases}
      campaigns: {preset: campaigns}

transfers:
  ads_to_local:
    connection: ads
    accounts: [act_101, 202]
    table_group: performance
    destination: local
    schedule: weekly monday 06:30
    tables:
      ad_daily:
        mode: incremental
        refresh_window: 30
        accounts:
          202: {options: {page_size: 10}}
      campaigns: {mode: daily_snapshot}
)";

const config::Context& context() {
  static const MadeUpPlatform acme("acme");
  static const MadeUpPlatform zenith("zenith");
  static const config::Context context{{&acme, &zenith}, destination_types(), environment};
  return context;
}

config::Reading read(std::string_view yaml) {
  return config::read_definitions(yaml, context());
}

Definitions valid(std::string_view yaml) {
  auto reading = read(yaml);
  EXPECT_FALSE(has_errors(reading.diagnostics)) << yaml << "\n" << ::testing::PrintToString(reading.diagnostics);
  return reading.definitions;
}

void expect_mistake(std::string_view yaml, int line, std::string_view cause, std::string_view fix) {
  using ::testing::HasSubstr;
  SCOPED_TRACE(yaml.substr(0, 600));
  const auto diagnostics = read(yaml).diagnostics;
  EXPECT_THAT(diagnostics, ::testing::ElementsAre(::testing::FieldsAre(Severity::error, HasSubstr(cause),
                                                                       HasSubstr(fix), line, ::testing::_)));
  EXPECT_THAT(::testing::PrintToString(diagnostics), ::testing::Not(HasSubstr(kSecret)));
}

std::string with_transfer(std::string_view keys) {
  return formatted("connections: {{c: {{platform: acme}}}}\ntransfers:\n  x: {{connection: c, {}}}\n", keys);
}

std::string with_table(std::string_view keys, std::string_view overrides) {
  return formatted(R"(connections: {{c: {{platform: acme}}}}
table_groups: {{g: {{platform: acme, tables: {{
  t: {{{}}} }}}}}}
transfers:
  x: {{connection: c, table_group: g, tables: {{
    t: {{{}}} }}}}
)",
                   keys, overrides);
}

TransferTable table_of(std::string_view keys, std::string_view overrides) {
  return valid(with_table(keys, overrides)).transfers.at(0).tables.at(0);
}

Texts field_ids(const Query& query) {
  Texts ids;
  for (const Field& field : query.fields) ids.push_back(field.id);
  return ids;
}

std::string describe(const Definitions& definitions) {
  std::string text;
  for (const auto& each : definitions.connections) {
    text += formatted("{} {} {}\n", each.name, each.platform->info().id, each.settings);
  }
  for (const auto& each : definitions.destinations) {
    text += formatted("{} {} {} {} {}\n", each.name, each.type, each.settings, each.location, each.timezone->name());
  }
  for (const auto& transfer : definitions.transfers) text += describe(transfer);
  return text;
}

}  // namespace millrace::testing
