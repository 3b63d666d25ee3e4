#include "made_up_platform.h"

#include <algorithm>

namespace millrace::testing {
namespace {

Field dimension(const std::string& id, const std::vector<std::string>& reports = {"stats"}) {
  return {.id = id, .type = id == kDateField ? FieldType::date : FieldType::string, .reports = reports};
}

Field metric(const std::string& id) {
  return {.id = id, .type = FieldType::numeric, .role = FieldRole::metric, .reports = {"stats"}};
}

std::vector<Preset> presets() {
  return {
      {.name = "daily",
       .description = "Spend by day",
       .table = {.report = "stats", .dimensions = {"date", "campaign_id"}, .metrics = {"spend", "clicks"}},
       .in_default_group = true},
      {.name = "campaigns",
       .table = {.report = "campaigns", .dimensions = {"campaign_id", "status"}, .aggregation = Aggregation::total},
       .in_default_group = true},
      {.name = "monthly",
       .table = {.report = "stats",
                 .dimensions = {"date"},
                 .metrics = {"clicks"},
                 .aggregation = Aggregation::monthly,
                 .history = {.count = 24},
                 .options = {{"page_size", {"50"}}, {"archived", {"false"}}}},
       .mode = Mode::full_refresh},
  };
}

}  // namespace

MadeUpPlatform::MadeUpPlatform(const std::string& id)
    : info_{
          .id = id,
          .name = "Acme",
          .default_refresh_window = 28,
          .connection_settings = {{.name = "token", .secret = true},
                                  {.name = "base_url", .type = SettingType::url},
                                  {.name = "version", .defaults = {"v2"}, .pattern = R"(v\d+)"}},
          .table_options =
              {{.name = "windows", .type = SettingType::list, .choices = {"7d_click", "1d_view"}},
               {.name = "page_size", .type = SettingType::integer, .defaults = {"100"}, .minimum = 1, .maximum = 500},
               {.name = "archived", .type = SettingType::boolean}},
          .reports = {{.id = "stats"}, {.id = "campaigns"}},
          .fields = {dimension("date"), dimension("campaign_id", {"stats", "campaigns"}),
                     dimension("campaign_name", {"stats", "campaigns"}), dimension("status", {"campaigns"}),
                     dimension("age"), dimension("country"), dimension("leadScore"), dimension("LeadScore"),
                     metric("spend"), metric("clicks"), metric("reach"), metric("actions.purchase")},
          .presets = presets(),
      } {}

std::optional<Field> MadeUpPlatform::find_field(std::string_view report, std::string_view id) const {
  for (const Field& field : info_.fields) {
    if (field.id == id && std::ranges::contains(field.reports, report)) return field;
  }
  if (report == "stats" && id.starts_with("actions.")) return metric(std::string(id));
  return std::nullopt;
}

std::optional<std::string> MadeUpPlatform::canonical_account_id(std::string_view text) const {
  if (text.starts_with("act_")) text.remove_prefix(4);
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  return std::string(text);
}

Query MadeUpPlatform::resolve(const TableDefinition& table, std::vector<TableProblem>& problems) const {
  Query query{.report = table.report,
              .aggregation = table.aggregation,
              .local_filters = table.filters,
              .options = table.options,
              .takes_days = table.report == "stats"};
  for (const auto& id : table.dimensions) query.fields.push_back(find_field(table.report, id).value());
  for (const auto& id : table.metrics) query.fields.push_back(find_field(table.report, id).value());
  if (table.options.contains("windows")) {
    for (const auto& window : table.options.at("windows")) query.fields.push_back(metric("spend." + window));
  }
  const auto has = [&](std::string_view id) { return std::ranges::contains(query.fields, id, &Field::id); };
  if (has("age") && has("country")) {
    problems.push_back({{.message = "`country` does not go with `age`", .fix = "use two tables"}, "country"});
  }
  if (has("age") && has("spend.1d_view")) {
    problems.push_back({{.message = "`1d_view` does not go with `age`", .fix = "use two tables"}, "windows"});
  }
  if (has("reach")) problems.push_back({{.severity = Severity::note, .message = "`reach` is an estimate"}, ""});
  return query;
}

std::unique_ptr<Source> MadeUpPlatform::connect(const Settings& /*settings*/, SourceContext /*context*/) const {
  throw Error(ErrorKind::auth, "a made-up platform has no credentials");
}

}  // namespace millrace::testing
