#include "config/transfer_table.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/format.h"
#include "config/accounts.h"
#include "config/size_limits.h"

namespace millrace::config {
namespace {

Mode read_mode(const Node* node, const Table& table, Findings& findings) {
  const bool dated =
      table.query ? table.query->dated() : !table.grain_is_known || table.definition.aggregation != Aggregation::total;
  const Mode usual = dated ? Mode::incremental : Mode::full_refresh;
  if (node == nullptr) {
    const auto preferred = table.preset != nullptr ? table.preset->mode : std::nullopt;
    return preferred && preferred != Mode::incremental ? *preferred : usual;
  }
  const Mode mode = read_keyword<Mode>(*node, "mode", findings).value_or(usual);
  if (mode == Mode::incremental && !dated) {
    findings.error(node->line, formatted("{} cannot be `incremental`, since its rows have no day", ticked(table.key)),
                   table.query && !table.query->takes_days
                       ? "use `full_refresh`, or `daily_snapshot` to keep past days"
                       : "use `full_refresh`, or give it the `date` dimension and an aggregation other than `total`");
  }
  return mode;
}

void apply_overrides(const Keys& keys, Table& table, Findings& findings) {
  const TableDefinition before = table.definition;
  if (const Node* history = keys.find("history")) read_history(*history, table, findings);
  refuse_without_days(keys.find("history"), table, findings);
  if (table.definition.report.empty()) return;
  const auto errors = findings.error_count();
  if (const Node* options = keys.find("options")) read_options(*options, table, findings);
  if (const Node* filters = keys.find("filters")) {
    const Catalogue catalogue{*table.platform, table.definition.report};
    override_filters(table.definition.filters, read_filters(*filters, catalogue, table.lines, findings));
  }
  if (findings.error_count() != errors) table.query.reset();
  if (table.query && table.definition != before) resolve(table, findings);
}

// The table with one account's options.
Table read_account_table(const Node& entry, Table table, Findings& findings) {
  const auto errors = findings.error_count();
  table.line = entry.line;
  const Node* options = Keys(entry, {"options"}, findings).require("options", "write `ID: {options: {...}}`");
  if (options != nullptr) read_options(*options, table, findings);
  if (findings.error_count() != errors) table.query.reset();
  if (table.query) resolve(table, findings);
  return table;
}

void read_account_queries(const Node& node, const Table& table, const AccountSelection& accounts, TransferTable& loaded,
                          TableBudget& budget, Findings& findings) {
  std::set<std::string> seen;
  for (const Node& entry : read_entries(node, findings)) {
    const auto id = read_account_id(entry.key, entry.line, *table.platform, findings);
    Table own = read_account_table(entry, table, findings);
    budget.spend(own.definition);
    if (!id) continue;
    if (!seen.insert(*id).second) {
      findings.error(entry.line, formatted("account {} has options twice", ticked(*id)), "remove one of the two");
    } else if (!accounts.includes(*id)) {
      findings.error(entry.line, formatted("this transfer does not load account {}", ticked(*id)),
                     "add it to the transfer's `accounts`, or remove its options");
    }
    if (!own.query) continue;
    loaded.account_queries.emplace(*id, std::move(*own.query));
    for (const auto& note : own.notes) {
      if (!std::ranges::contains(loaded.notes, note.message, &Diagnostic::message)) loaded.notes.push_back(note);
    }
  }
}

void set_refresh_window(std::optional<RefreshWindow> own, std::optional<RefreshWindow> inherited,
                        const PlatformInfo& platform, TransferTable& loaded, Findings& findings) {
  const auto note = [&](int line, std::string message, std::string fix) {
    loaded.notes.push_back(
        {.severity = Severity::note, .message = std::move(message), .fix = std::move(fix), .line = line});
    findings.add(loaded.notes.back());
  };
  const int usual = std::max(1, platform.default_refresh_window);
  const RefreshWindow window = own.value_or(inherited.value_or(RefreshWindow{.days = usual}));
  loaded.refresh_window = window.days;
  if (loaded.mode == Mode::incremental && window.days < usual) {
    note(window.line,
         formatted("a refresh window of {} misses later changes, which {} makes for up to {}",
                   count_of(window.days, "day"), platform.name, count_of(usual, "day")),
         formatted("use `refresh_window: {}` to catch them", usual));
  } else if (loaded.mode != Mode::incremental && own) {
    note(own->line, formatted("`refresh_window` has no effect in `{}` mode", name_of(loaded.mode)), "remove it");
  }
}

}  // namespace

std::optional<RefreshWindow> read_refresh_window(const Keys& keys, Findings& findings) {
  const Node* node = keys.find("refresh_window");
  if (node == nullptr) return std::nullopt;
  return read_integer(*node, 1, kLongestRefreshWindow, findings).transform([&](int days) {
    return RefreshWindow{.days = days, .line = node->line};
  });
}

std::optional<TransferTable> read_transfer_table(Table table, const Node* overrides, const TransferDefaults& defaults,
                                                 TableBudget& budget, Findings& findings) {
  constexpr auto kInGroup = "set it on the table, in its table group";
  static const std::map<std::string, std::string> misplaced{
      {"preset", kInGroup},  {"report", kInGroup},      {"dimensions", kInGroup},
      {"metrics", kInGroup}, {"aggregation", kInGroup}, {"columns", kInGroup},
  };
  const auto errors = findings.error_count();
  const Node none{.line = table.line};
  const Node& entry = overrides != nullptr ? *overrides : none;
  const Keys keys(entry, {"mode", "refresh_window", "history", "options", "filters", "accounts"}, findings, misplaced);
  table.line = entry.line;
  apply_overrides(keys, table, findings);
  budget.spend(table.definition);
  const auto window = read_refresh_window(keys, findings);
  TransferTable loaded{.key = table.key,
                       .description = table.preset != nullptr ? table.preset->description : "",
                       .mode = read_mode(keys.find("mode"), table, findings),
                       .history = table.definition.history,
                       .column_names = table.definition.column_names,
                       .notes = table.notes};
  if (const Node* accounts = keys.find("accounts"); accounts != nullptr && table.platform != nullptr) {
    read_account_queries(*accounts, table, defaults.accounts, loaded, budget, findings);
  }
  if (!table.query || findings.error_count() != errors) return std::nullopt;
  loaded.query = std::move(*table.query);
  set_refresh_window(window, defaults.refresh_window, table.platform->info(), loaded, findings);
  return loaded;
}

}  // namespace millrace::config
