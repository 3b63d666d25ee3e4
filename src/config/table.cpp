#include "config/table.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "config/history_text.h"
#include "config/settings.h"

namespace millrace::config {
namespace {

bool has_date(const TableDefinition& definition) {
  return std::ranges::contains(definition.dimensions, kDateField);
}

// So that what a preset supplies is checked like what the user wrote, which may have changed the report under it.
Node as_list(const Words& words, int line) {
  Node list{.kind = Node::Kind::list, .line = line};
  for (const auto& word : words) list.children.push_back({.kind = Node::Kind::text, .line = line, .text = word});
  return list;
}

// False if the table's fields cannot be judged.
bool read_origin(const Keys& keys, Table& table, Findings& findings) {
  const auto& info = table.platform->info();
  std::string report = info.reports.front().id;
  if (const Node* node = keys.find("preset")) {
    const auto index = read_choice(*node, "preset", words_of(info.presets, &Preset::name), findings,
                                   formatted("see `millrace presets {}`", info.id));
    if (!index) return false;
    table.preset = &info.presets[*index];
    table.definition = table.preset->table;
    if (!table.definition.report.empty()) report = std::exchange(table.definition.report, {});
  }
  if (const Node* node = keys.find("report")) {
    const auto index = read_choice(*node, "report", words_of(info.reports, &Report::id), findings);
    if (!index) return false;
    report = info.reports[*index].id;
  }
  table.definition.report = report;
  return true;
}

// Replaces `ids`, which holds the preset's, with what `node` lists if it is there.
void read_fields(const Node* node, FieldRole role, Words& ids, Table& table, Findings& findings) {
  const Catalogue catalogue{*table.platform, table.definition.report};
  const Node inherited = as_list(std::exchange(ids, {}), table.line);
  for (const Node& item : read_items(node != nullptr ? *node : inherited, findings)) {
    const auto field = catalogue.read_field(item, role, findings);
    if (!field) continue;
    if (table.lines.emplace(field->id, item.line).second) {
      ids.push_back(field->id);
    } else {
      findings.error(item.line, ticked(field->id) + " is listed twice", "remove one of the two");
    }
  }
}

void read_table_filters(const Node* node, Table& table, Findings& findings) {
  const Catalogue catalogue{*table.platform, table.definition.report};
  if (node != nullptr) {
    table.definition.filters = read_filters(*node, catalogue, table.lines, findings);
    return;
  }
  for (const Filter& filter : table.definition.filters) {
    for (const Node& field : as_list(words_of(filter.any, &Condition::field), table.line).children) {
      catalogue.read_field(field, std::nullopt, findings);
    }
  }
}

void read_aggregation(const Node* node, Table& table, Findings& findings) {
  auto& definition = table.definition;
  const bool inherits = table.preset != nullptr && has_date(table.preset->table);
  std::optional wanted = inherits ? definition.aggregation : Aggregation::daily;
  if (node != nullptr) wanted = read_keyword<Aggregation>(*node, "aggregation", findings);
  definition.aggregation = has_date(definition) ? wanted.value_or(Aggregation::daily) : Aggregation::total;
  if (node == nullptr || !wanted || wanted == definition.aggregation || !table.grain_is_known) return;
  // A report that has no dates at all gets a better message once it is resolved.
  if (!table.platform->find_field(definition.report, kDateField)) return;
  findings.error(node->line, formatted("`aggregation: {}` needs the `date` dimension", name_of(*wanted)),
                 "add `date` to `dimensions`, or remove `aggregation`");
  table.grain_is_known = false;
}

// Reads all that the platform will be asked for. False after a mistake.
bool read_request(const Keys& keys, Table& table, Findings& findings) {
  auto& definition = table.definition;
  const auto errors = findings.error_count();
  read_fields(keys.find("dimensions"), FieldRole::dimension, definition.dimensions, table, findings);
  table.grain_is_known = keys.understood() && findings.error_count() == errors;
  read_fields(keys.find("metrics"), FieldRole::metric, definition.metrics, table, findings);
  if (table.lines.empty() && keys.understood() && findings.error_count() == errors) {
    findings.error(table.line, formatted("the table {} has no fields", ticked(table.key)),
                   "give it `dimensions` and `metrics`, or a `preset`");
  }
  table.grain_is_known = table.grain_is_known && !table.lines.empty();
  read_aggregation(keys.find("aggregation"), table, findings);
  read_table_filters(keys.find("filters"), table, findings);
  const Node no_options{.line = table.line, .key = "options"};
  const Node* options = keys.find("options");
  read_options(options != nullptr ? *options : no_options, table, findings);
  return keys.understood() && findings.error_count() == errors;
}

void report(Diagnostic diagnostic, const Table& table, Findings& findings) {
  if (table.in_default_group) diagnostic.message = formatted("table `{}`: {}", table.key, diagnostic.message);
  findings.add(std::move(diagnostic));
}

}  // namespace

Table read_table(const Node& entry, const Platform* platform, Findings& findings) {
  static const std::map<std::string, std::string> misplaced{
      {"mode", "set it in the transfer, under `tables`"},
      {"refresh_window", "set it in the transfer"},
  };
  const Keys keys(
      entry, {"preset", "report", "dimensions", "metrics", "aggregation", "history", "filters", "options", "columns"},
      findings, misplaced);
  Table table{.platform = platform, .key = entry.key, .line = entry.line};
  const bool has_report = platform != nullptr && read_origin(keys, table, findings);
  if (const Node* columns = keys.find("columns")) {
    table.definition.column_names.clear();
    table.renames = read_renames(*columns, findings);
  }
  if (const Node* history = keys.find("history")) read_history(*history, table, findings);
  if (has_report && read_request(keys, table, findings)) resolve(table, findings);
  if (table.query) check_renamed_fields(table.renames, table.query->fields, findings);
  for (const auto* key : {"aggregation", "history"}) refuse_without_days(keys.find(key), table, findings);
  return table;
}

Table default_table(const Platform& platform, const Preset& preset, int line, Findings& findings) {
  Table table{.platform = &platform, .key = platform.info().id + "_" + preset.name, .line = line};
  table.in_default_group = true;
  const Node entry{.kind = Node::Kind::map,
                   .line = line,
                   .children = {{.kind = Node::Kind::text, .line = line, .key = "preset", .text = preset.name}}};
  const Keys keys(entry, {"preset"}, findings);
  if (read_origin(keys, table, findings) && read_request(keys, table, findings)) resolve(table, findings);
  return table;
}

void read_history(const Node& node, Table& table, Findings& findings) {
  const auto text = read_text(node, findings);
  if (!text) return;
  if (const auto history = parse_history(*text)) {
    table.definition.history = *history;
  } else {
    findings.error(node.line, ticked(*text) + " is not a history",
                   "write `90 days`, `12 months`, `since 2026-01-31` or `all`");
  }
}

void read_options(const Node& node, Table& table, Findings& findings) {
  const auto& specs = table.platform->info().table_options;
  const Keys keys(node, words_of(specs, &SettingSpec::name), findings);
  table.definition.options = read_settings(keys, specs, table.definition.options, findings);
  for (const auto& spec : specs) {
    if (const Node* option = keys.find(spec.name)) table.lines[spec.name] = option->line;
  }
}

void refuse_without_days(const Node* node, const Table& table, Findings& findings) {
  if (node == nullptr || !table.query || table.query->takes_days) return;
  findings.error(node->line,
                 formatted("{} does not apply to the `{}` report, which lists things as they are now",
                           ticked(node->key), table.definition.report),
                 "remove it; `mode: daily_snapshot` keeps a record of past days");
}

void resolve(Table& table, Findings& findings) {
  std::vector<TableProblem> problems;
  table.query = table.platform->resolve(table.definition, problems);
  const Diagnostics earlier = std::exchange(table.notes, {});
  for (auto& [diagnostic, subject] : problems) {
    // What was said before an override keeps its line, so that it is not said twice.
    const auto said = std::ranges::find(earlier, diagnostic.message, &Diagnostic::message);
    const auto written = table.lines.find(subject);
    diagnostic.line = written != table.lines.end() ? written->second : table.line;
    if (said != earlier.end()) diagnostic.line = said->line;
    report(diagnostic, table, findings);
    if (diagnostic.severity == Severity::error) {
      table.query.reset();
    } else {
      table.notes.push_back(diagnostic);
    }
  }
  if (table.query) apply_renames(table.renames, table.query->fields, table.definition.column_names, findings);
}

}  // namespace millrace::config
