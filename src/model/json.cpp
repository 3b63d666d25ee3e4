#include "model/json.h"

#include "model/run_heading.h"

namespace millrace {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, rows_fetched, rows_deleted, rows_inserted, api_calls)

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void to_json(Json& json, const DayRange& range) {
  json = {{"from", to_text(range.first)}, {"to", to_text(range.last)}};
}

void from_json(const Json& json, DayRange& range) {
  range = {parse_day(json.at("from").get<std::string>()).value(), parse_day(json.at("to").get<std::string>()).value()};
}

void to_json(Json& json, const DaySet& days) {
  json = days.ranges();
}

void from_json(const Json& json, DaySet& days) {
  days = {};
  for (const auto& range : json) days.add(range.get<DayRange>());
}

void to_json(Json& json, const Diagnostic& diagnostic) {
  json = {{"severity", name_of(diagnostic.severity)}, {"message", diagnostic.message}, {"fix", diagnostic.fix}};
  if (diagnostic.line > 0) json["line"] = diagnostic.line;
  if (diagnostic.kind) json["kind"] = *diagnostic.kind;
}

void from_json(const Json& json, Diagnostic& diagnostic) {
  diagnostic = {json.at("severity"), json.at("message"), json.at("fix"), json.value("line", 0)};
  if (json.contains("kind")) diagnostic.kind = json.at("kind").get<ErrorKind>();
}

namespace {

std::optional<Instant> optional_instant(const Json& json) {
  return json.is_null() ? std::nullopt : parse_instant(json.get<std::string>());
}

Json table_to_json(const TableResult& table) {
  Json json = {{"table", table.table}, {"mode", table.mode}, {"status", outcome_of(table)}};
  json.update(table.totals());
  json["diagnostics"] = table.diagnostics;
  Json& accounts = json["accounts"] = Json::array();
  for (const auto& account : table.accounts) {
    Json& entry = accounts.emplace_back(Json{{"account", account.account}});
    entry.update(account.counts);
    entry["diagnostics"] = account.diagnostics;
  }
  return json;
}

TableResult table_from_json(const Json& json) {
  TableResult table{.table = json.at("table"), .mode = json.at("mode"), .diagnostics = json.at("diagnostics")};
  for (const auto& entry : json.at("accounts")) {
    table.accounts.push_back({entry.at("account"), entry.get<Counts>(), entry.at("diagnostics")});
  }
  return table;
}

}  // namespace

void to_json(Json& json, const Run& run) {
  json = run_heading(run);
  json.update(run.totals());
  json["bytes_billed"] = run.bytes_billed;
  json["diagnostics"] = run.diagnostics;
  Json& tables = json["tables"] = Json::array();
  for (const auto& table : run.tables) tables.push_back(table_to_json(table));
}

void from_json(const Json& json, Run& run) {
  run = {.id = json.at("id"),
         .transfer = json.at("transfer"),
         .type = json.at("type"),
         .status = json.at("status"),
         .started_at = parse_instant(json.at("started_at").get<std::string>()).value(),
         .finished_at = optional_instant(json.at("finished_at")),
         .scheduled_for = optional_instant(json.at("scheduled_for")),
         .interrupted = json.at("interrupted"),
         .bytes_billed = json.at("bytes_billed"),
         .diagnostics = json.at("diagnostics")};
  for (const auto& table : json.at("tables")) run.tables.push_back(table_from_json(table));
}

}  // namespace millrace
