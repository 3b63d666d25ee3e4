#include "app/views.h"

#include "model/run_heading.h"
#include "plan/schedule.h"

namespace millrace::app {
namespace {

// For the items of long lists. Json's own constructor makes an array of each member first, and copies those before it
// whenever the object grows.
template <std::size_t size>
Json with_members(Json json, std::pair<const char*, Json> (&&members)[size]) {
  auto& object = json.get_ref<Json::object_t&>();
  object.reserve(object.size() + size);
  for (auto& [key, value] : members) object.emplace_back(key, std::move(value));
  return json;
}

Json pause_view(const Pause& pause) {
  return {{"since", to_text(pause.since)},
          {"automatic", pause.is_automatic()},
          {"reason", pause.reason ? Json(*pause.reason) : Json()}};
}

Json column_view(const Column& column) {
  return {{"column", column.name},
          {"type", column.type ? Json(*column.type) : Json()},
          {"field", column.field.empty() ? Json() : Json(column.field)}};
}

Json schema_view(const Migration& migration) {
  Json json = {{"create", migration.needed && migration.from == StoredTable::Status::absent},
               {"columns", Json::array()},
               {"changes", Json::array()}};
  for (const Column& column : migration.columns) json["columns"].push_back(column_view(column));
  for (const ColumnChange& change : migration.changes) {
    Json& entry = json["changes"].emplace_back(Json{{"change", change.kind}});
    entry.update(column_view(change.column));
    if (change.kind == ColumnChange::Kind::rename) entry["from"] = change.old_name;
  }
  return json;
}

Json account_view(const plan::AccountPlan& account) {
  const plan::NeededDays& needed = account.needed;
  return {{"account", account.run_account.account.id},
          {"today", to_text(account.run_account.today)},
          {"fetch", account.to_fetch},
          {"already_fetched", needed.all().without(account.to_fetch)},
          {"why",
           {{"whole_history", needed.history},
            {"not_loaded", needed.missing},
            {"refresh_window", needed.window},
            {"not_settled", needed.unsettled}}}};
}

Json table_view(const plan::TablePlan& table) {
  Json json = {{"table", table.table->key},
               {"warehouse_table", table.table->name},
               {"mode", table.table->mode},
               {"accounts", Json::array()},
               {"chunks", Json::array()},
               {"schema", schema_view(table.migration)},
               {"dropped_accounts", table.dropped_accounts},
               {"losses", table.losses},
               {"diagnostics", table.diagnostics},
               {"account_diagnostics", table.account_diagnostics}};
  for (const auto& account : table.accounts) json["accounts"].push_back(account_view(account));
  for (const auto& chunk : table.chunks) {
    Json& entry = json["chunks"].emplace_back(chunk.days);
    for (const auto& piece : chunk.pieces) entry["accounts"].push_back(piece.account);
  }
  return json;
}

}  // namespace

Json view(const Account& account) {
  return {{"id", account.id},
          {"name", account.name},
          {"currency", account.currency},
          {"timezone", account.timezone},
          {"status", account.status}};
}

Json view(const Field& field) {
  return {{"id", field.id},           {"role", field.role},
          {"type", field.type},       {"summable", field.summable},
          {"reports", field.reports}, {"description", field.description}};
}

Json view(const Preset& preset) {
  return {{"name", preset.name},
          {"description", preset.description},
          {"report", preset.table.report},
          {"dimensions", preset.table.dimensions},
          {"metrics", preset.table.metrics},
          {"aggregation", preset.table.aggregation},
          {"mode", preset.mode ? Json(*preset.mode) : Json()},
          {"in_default_group", preset.in_default_group}};
}

Json view(const Check& check) {
  return {{"kind", check.kind},
          {"name", check.name},
          {"ok", !check.failure},
          {"message", check.failure ? check.failure->message : check.finding},
          {"fix", check.failure ? check.failure->fix : ""},
          {"warnings", check.warnings}};
}

Json view(Instant instant) {
  return to_text(instant);
}

Json view(const RunSummary& run) {
  return with_members(run_heading(run), {{"rows_fetched", run.counts.rows_fetched},
                                         {"rows_deleted", run.counts.rows_deleted},
                                         {"rows_inserted", run.counts.rows_inserted},
                                         {"api_calls", run.counts.api_calls},
                                         {"bytes_billed", run.bytes_billed},
                                         {"errors", run.errors},
                                         {"warnings", run.warnings},
                                         {"first_error", run.first_error ? Json(*run.first_error) : Json()}});
}

Json view(const RunPage& page) {
  return {{"items", view(page.runs)},
          {"next_cursor", page.next_cursor ? Json(std::to_string(*page.next_cursor)) : Json()}};
}

Json view(const RunProgress& progress) {
  Json json = view(progress.run);
  Json& tables = json["progress"] = Json::array();
  for (const engine::TableProgress& table : progress.tables) {
    tables.push_back({{"table", table.table},
                      {"pieces", table.pieces},
                      {"pieces_done", table.pieces_done},
                      {"rows_fetched", table.rows_fetched},
                      {"rows_inserted", table.rows_inserted}});
  }
  return json;
}

Json view(const TransferSummary& summary) {
  const auto view_or_null = [](const std::optional<RunSummary>& run) { return run ? view(*run) : Json(); };
  return with_members(Json::object(), {{"transfer", summary.transfer->name},
                                       {"schedule", plan::describe(summary.transfer->schedule)},
                                       {"timezone", summary.destination->timezone->name()},
                                       {"paused", summary.pause ? pause_view(*summary.pause) : Json()},
                                       {"next_run", text_or_null(summary.next_run)},
                                       {"queued", summary.runs.queued},
                                       {"running", view_or_null(summary.runs.running)},
                                       {"last_run", view_or_null(summary.runs.last_ended)},
                                       {"last_success", view_or_null(summary.runs.last_success)}});
}

Json view(const TransferStatus& status) {
  Json json = view(status.summary);
  json["tables"] = Json::array();
  for (const TableStatus& table : status.tables) {
    Json& entry = json["tables"].emplace_back(Json{{"table", table.table->key},
                                                   {"warehouse_table", table.table->name},
                                                   {"mode", table.table->mode},
                                                   {"accounts", Json::array()}});
    for (const AccountStatus& account : table.accounts) {
      entry["accounts"].push_back({{"account", account.account},
                                   {"fetched_at", text_or_null(account.fetched_at)},
                                   {"settled", account.settled},
                                   {"provisional", account.provisional},
                                   {"missing", account.missing},
                                   {"older_definition", account.outdated}});
    }
  }
  return json;
}

Json view(const TransferDefinition& transfer, const engine::RunPlan& plan) {
  Json json = {{"transfer", transfer.name},
               {"now", to_text(plan.now)},
               {"diagnostics", plan.diagnostics},
               {"tables", Json::array()}};
  for (const auto& table : plan.tables) json["tables"].push_back(table_view(table));
  return json;
}

}  // namespace millrace::app
