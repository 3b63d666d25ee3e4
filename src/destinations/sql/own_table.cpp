#include "destinations/sql/own_table.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "model/naming.h"

namespace millrace::sql {

std::string latest_view_of(const std::string& table) {
  return table + std::string(kLatestViewSuffix);
}

bool has_system_columns(const std::vector<Column>& columns) {
  return std::ranges::all_of(
      std::array{kAccountIdColumn, kRowIdColumn, kSyncIdColumn, kSyncedAtColumn},
      [&](std::string_view name) { return std::ranges::contains(columns, name, &Column::name); });
}

bool attach_fields(std::vector<Column>& columns, const std::vector<Column>& fields) {
  bool all_found = true;
  for (const Column& recorded : fields) {
    const auto column = std::ranges::find(columns, recorded.name, &Column::name);
    if (column == columns.end()) {
      all_found = false;
      continue;
    }
    column->field = recorded.field;
    column->renamed = recorded.renamed;
  }
  return all_found;
}

std::vector<Column> field_columns(std::vector<Column> columns) {
  std::erase_if(columns, [](const Column& column) { return column.field.empty(); });
  return columns;
}

Error name_is_taken(const std::string& name) {
  return {ErrorKind::conflict, formatted("the warehouse has a `{}` that Millrace did not create", name),
          "rename or drop it, or give the transfer a `table_prefix`"};
}

Error written_by_later_release(const std::string& table) {
  return {ErrorKind::storage, formatted("a later Millrace has written `{}`", table), "upgrade Millrace"};
}

Error overtaken(const std::string& table) {
  return {ErrorKind::conflict, formatted("`{}` changed while this run was preparing it", table), "sync again"};
}

Error superseded() {
  return {ErrorKind::conflict, "a later run has taken over this transfer", "see `millrace runs` for its outcome"};
}

Error wrong_row_count(const Commit& commit, std::int64_t taken) {
  return {ErrorKind::storage,
          formatted("`{}` took {} of the {} fetched", commit.table, with_thousands(taken),
                    count_of(commit.row_count, "row")),
          "check for constraints that were added to the table, and sync again"};
}

}  // namespace millrace::sql
