#include "sources/meta_ads/resolve.h"

#include <algorithm>

#include "base/format.h"
#include "sources/kit/problems.h"
#include "sources/meta_ads/filter_placement.h"

namespace millrace::meta_ads {
namespace {

using kit::mistake;
using Problems = std::vector<TableProblem>;

bool check_window(const std::string& window, std::string_view subject, Problems& problems) {
  if (std::ranges::contains(kWindows, window)) return true;
  const bool withdrawn = window == "7d_view" || window == "28d_view";
  problems.push_back(
      withdrawn
          ? mistake(std::string(subject),
                    formatted("Meta withdrew the `{}` window in January 2026, and answers it with nothing", window),
                    "use `1d_view`")
          : mistake(std::string(subject), formatted("unknown attribution window `{}`", excerpt(window)),
                    suggest(window, {kWindows.begin(), kWindows.end()})));
  return false;
}

std::vector<std::string> windows_of(const TableDefinition& table, Problems& problems) {
  std::vector<std::string> windows;
  const auto option = table.options.find(kWindowsOption);
  if (option == table.options.end()) return windows;
  for (const auto& word : option->second) {
    if (check_window(to_lower(word), kWindowsOption, problems)) windows.push_back(to_lower(word));
  }
  return windows;
}

// The table's own fields, each followed by those that the windows add, unless the table places them itself.
std::vector<Field> fields_of(const TableDefinition& table, Problems& problems) {
  const auto windows = windows_of(table, problems);
  auto taken = table.dimensions;
  taken.append_range(table.metrics);
  std::vector<Field> fields;
  for (const auto& id : auto(taken)) {
    const FieldSpec spec = Catalogue::get().at(table.report, id);
    if (spec.origin == Origin::status) {
      problems.push_back(mistake(id, formatted("Meta can filter insights by `{}`, but does not report it", id),
                                 formatted("take `effective_status` from a table of `{}s`", name_of(spec.level))));
      continue;
    }
    fields.push_back(spec.field);
    for (const auto& window : windows) {
      const std::string added = formatted("{}.{}", id, window);
      if (!spec.attributed || std::ranges::contains(taken, added)) continue;
      taken.push_back(added);
      fields.push_back(Catalogue::get().at(table.report, added).field);
    }
  }
  return fields;
}

void check_actions(const std::vector<FieldSpec>& specs, Problems& problems) {
  std::vector<std::string> seen_types{""};
  for (const FieldSpec& spec : specs) {
    if (!spec.window.empty()) check_window(spec.window, spec.field.id, problems);
    if (std::ranges::contains(seen_types, spec.action_type)) continue;
    seen_types.push_back(spec.action_type);
    if (auto fix = Catalogue::get().near_miss(spec.action_type); !fix.empty()) {
      problems.push_back(kit::problem(
          Severity::warning, spec.field.id,
          formatted("`{}` is not a known action type; if Meta has no such type, `{}` will never hold a figure",
                    spec.action_type, spec.field.id),
          std::move(fix)));
    }
  }
}

}  // namespace

Query resolve_table(const TableDefinition& table, Problems& problems) {
  Query query{.report = table.report,
              .fields = fields_of(table, problems),
              .aggregation = table.aggregation,
              .options = table.options,
              .takes_days = table.report == kInsights};
  const Grain grain(Catalogue::get().specs_of(query));
  place_filters(table.filters, grain, query, problems);
  if (!query.takes_days) return query;

  const auto specs = Catalogue::get().specs_of(query);
  check_actions(specs, problems);
  grain.check(specs, problems);
  query.retention_months = grain.retention_months(specs);
  query.chunk_size = grain.chunk_size();
  return query;
}

}  // namespace millrace::meta_ads
