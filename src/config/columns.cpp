#include "config/columns.h"

#include <set>

#include "base/format.h"
#include "model/naming.h"

namespace millrace::config {
namespace {

std::string read_column(const Node& entry, Findings& findings) {
  const auto text = read_text(entry, findings);
  if (!text) return {};
  std::string column = to_lower(*text);
  if (!is_valid_name(column)) {
    findings.error(entry.line, ticked(*text) + " cannot be the name of a column", naming_fix(*text));
  } else if (is_reserved_column(column)) {
    findings.error(entry.line, formatted("Millrace fills the column `{}` itself", column), "choose another name");
  } else {
    return column;
  }
  return {};
}

}  // namespace

std::vector<Rename> read_renames(const Node& node, Findings& findings) {
  std::vector<Rename> renames;
  for (const Node& entry : read_entries(node, findings)) {
    renames.push_back({.field = entry.key, .column = read_column(entry, findings), .line = entry.line});
  }
  return renames;
}

void check_renamed_fields(const std::vector<Rename>& renames, const std::vector<Field>& fields, Findings& findings) {
  const Words ids = words_of(fields, &Field::id);
  std::set<std::size_t> renamed;
  for (const Rename& rename : renames) {
    const auto index = find_word(rename.field, ids);
    if (!index) {
      findings.error(rename.line, ticked(rename.field) + " is not a field of this table",
                     suggest(rename.field, ids, "write `FIELD: column`, with a field that the table selects"));
    } else if (!renamed.insert(*index).second) {
      findings.error(rename.line, ticked(ids[*index]) + " is renamed twice", "remove one of the two");
    }
  }
}

void apply_renames(const std::vector<Rename>& renames, const std::vector<Field>& fields,
                   std::map<std::string, std::string>& column_names, Findings& findings) {
  if (renames.empty()) return;
  const Words ids = words_of(fields, &Field::id);
  std::map<std::string, const Rename*> by_field;
  for (const Rename& rename : renames) {
    if (const auto index = find_word(rename.field, ids)) by_field.emplace(ids[*index], &rename);
  }
  std::map<std::string, std::string> owners;  // By column.
  for (const auto& id : ids) {
    if (!by_field.contains(id)) owners.emplace(snake_case(id), id);
  }
  for (const auto& [id, rename] : by_field) {
    if (rename->column.empty()) continue;
    column_names[id] = rename->column;
    if (const auto [owner, is_free] = owners.emplace(rename->column, id); !is_free) {
      findings.error(
          rename->line,
          formatted("{} and {} would share the column `{}`", ticked(id), ticked(owner->second), rename->column),
          "choose another name for one of them");
    }
  }
}

std::string naming_fix(std::string_view text) {
  if (const std::string name = snake_case(text); is_valid_name(name)) return formatted("call it `{}`", name);
  return formatted("use up to {} ASCII letters, digits and underscores, with no digit first", kLongestName);
}

}  // namespace millrace::config
