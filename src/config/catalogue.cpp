#include "config/catalogue.h"

#include <algorithm>

#include "base/format.h"

namespace millrace::config {
namespace {

Words ids_in(const Catalogue& catalogue, const auto& wanted) {
  Words ids;
  for (const Field& field : catalogue.platform.info().fields) {
    if (wanted(field) && std::ranges::contains(field.reports, catalogue.report)) ids.push_back(field.id);
  }
  return ids;
}

std::optional<Field> find_field(const Catalogue& catalogue, std::string_view id) {
  // The catalogue goes first: an open family would take `actions.Purchase` for a field of its own, and always empty.
  const Words alike = ids_in(catalogue, [&](const Field& field) { return equal_ignoring_case(field.id, id); });
  if (!alike.empty()) {
    return find_word(id, alike).and_then(
        [&](std::size_t index) { return catalogue.platform.find_field(catalogue.report, alike[index]); });
  }
  return catalogue.platform.find_field(catalogue.report, id).or_else([&] {
    return catalogue.platform.find_field(catalogue.report, to_lower(id));
  });
}

void report_unknown(const Catalogue& catalogue, std::string_view id, std::optional<FieldRole> role, int line,
                    Findings& findings) {
  const auto& info = catalogue.platform.info();
  Words homes;
  for (const Report& report : info.reports) {
    if (find_field({catalogue.platform, report.id}, id)) homes.push_back(formatted("`report: {}`", report.id));
  }
  if (!homes.empty()) {
    findings.error(line, formatted("the `{}` report has no field {}", catalogue.report, ticked(id)),
                   "remove it, or use a table with " + join(homes, " or "));
    return;
  }
  const Words ids = ids_in(catalogue, [&](const Field& field) { return !role || field.role == *role; });
  findings.error(line, formatted("unknown {} {}", role ? name_of(*role) : "field", ticked(id)),
                 id.contains(',') ? "give each field a list item of its own"
                                  : suggest(id, ids, formatted("see `millrace fields {}`", info.id)));
}

}  // namespace

std::optional<Field> Catalogue::read_field(const Node& node, std::optional<FieldRole> role, Findings& findings) const {
  const auto text = read_text(node, findings);
  if (!text) return std::nullopt;
  auto field = find_field(*this, trim(*text));
  if (!field) {
    report_unknown(*this, trim(*text), role, node.line, findings);
  } else if (role && field->role != *role) {
    findings.error(node.line,
                   formatted("{} is a {}, not a {}", ticked(field->id), name_of(field->role), name_of(*role)),
                   formatted("move it to `{}s`", name_of(field->role)));
    return std::nullopt;
  }
  return field;
}

}  // namespace millrace::config
